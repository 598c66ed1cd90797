package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tabwire/host/internal/must"
)

const giteaVersion = "1.25.5"

// GiteaPassword is the password of the accounts that tests make.
const GiteaPassword = "correct-horse-9"

const giteaConfig = `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = %s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
JWT_SIGNING_ALGORITHM = HS256
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// Gitea is an empty Gitea server, whose API tells what really happened.
type Gitea struct {
	// Addr is its host:port, and URL its address with no slash at the end.
	Addr, URL string
}

func giteaBinary(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("gitea")
	if err != nil {
		path = filepath.Join(condaAsset(t, "gitea-"+giteaVersion, "--no-deps", "gitea="+giteaVersion), "bin", "gitea")
	}
	path, err = filepath.EvalSymlinks(path)
	must.Pass(t, err)
	return path
}

// StartGitea starts a server with no accounts, on which anyone can register.
func StartGitea(t testing.TB) *Gitea {
	t.Helper()
	dir, addr := shortTempDir(t), FreeAddr(t)
	g := &Gitea{Addr: addr, URL: "http://" + addr}
	_, port, err := net.SplitHostPort(addr)
	must.Pass(t, err)
	config := WriteFile(t, filepath.Join(dir, "app.ini"), fmt.Sprintf(giteaConfig, port, g.URL))

	// Gitea refuses to run as root, and no other user can reach a program in root's cache.
	source, program := giteaBinary(t), filepath.Join(dir, "gitea")
	if os.Link(source, program) != nil {
		_, err := output("", "cp", source, program)
		must.Pass(t, err)
	}
	cmd := exec.Command(program, "web", "--work-path", dir, "--config", config)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "USER=gitea", "PATH=" + os.Getenv("PATH")}
	must.Pass(t, AsOrdinaryUser(cmd, dir, config))
	Spawn(t, cmd).Await(t, "Gitea", func() bool { return answers(g.URL + "/api/healthz") })
	return g
}

// Register makes an account with GiteaPassword.
func (g *Gitea) Register(t testing.TB, user string) {
	t.Helper()
	response, err := http.PostForm(g.URL+"/user/sign_up", url.Values{
		"user_name": {user}, "email": {user + "@example.com"}, "password": {GiteaPassword}, "retype": {GiteaPassword},
	})
	must.Pass(t, err)
	must.Pass(t, response.Body.Close())
	g.API(t, user, http.MethodGet, "/user", nil, nil)
}

// API calls a path under /api/v1 as a user, or as nobody, and decodes the answer into result unless that is nil.
func (g *Gitea) API(t testing.TB, user, method, path string, body Args, result any) {
	t.Helper()
	request, err := http.NewRequest(method, g.URL+"/api/v1"+path, strings.NewReader(JS(body)))
	must.Pass(t, err)
	request.Header.Set("Content-Type", "application/json")
	if user != "" {
		request.SetBasicAuth(user, GiteaPassword)
	}
	response, err := http.DefaultClient.Do(request)
	must.Pass(t, err)
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	must.Pass(t, err)
	if response.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("Gitea answered %s %s with %s: %s", method, path, response.Status, data)
	}
	if result != nil {
		must.Pass(t, json.Unmarshal(data, result))
	}
}

// WantIssue checks an issue, at a path such as /repos/ada/kettle/issues/1, that has one label and one attachment.
func (g *Gitea) WantIssue(t testing.TB, user, path, title, body, label, attachment string) {
	t.Helper()
	type named struct{ Name string }
	type issue struct {
		Title, Body    string
		Labels, Assets []named
	}
	var got issue
	g.API(t, user, http.MethodGet, path, nil, &got)
	// Forms send their line breaks as CRLF.
	got.Body = strings.ReplaceAll(got.Body, "\r\n", "\n")
	if want := (issue{title, body, []named{{label}}, []named{{attachment}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %+v, want %+v", path, got, want)
	}
}
