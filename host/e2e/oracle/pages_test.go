package oracle

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// realPage is a page that we did not write. If open is set, that element is clicked first, to cover part of the page.
type realPage struct{ url, open string }

func pagesUnder(base, suffix, paths string) (pages []realPage) {
	for _, path := range strings.Fields(paths) {
		pages = append(pages, realPage{url: base + path + suffix})
	}
	return pages
}

func adminLTEPages(t *testing.T) []realPage {
	site := harness.ServeDir(t, harness.AdminLTE(t))
	demo, err := os.ReadFile(filepath.Join(harness.AdminLTE(t), "dist", "js", "demo.js"))
	must.Pass(t, err)
	// Unless it thinks that it has done so already, the script raises an alert a second after the page loads.
	site.HandleFunc("/dist/js/demo.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = w.Write(append([]byte(`localStorage["AdminLTE:Demo:MessageShowed"] = Infinity;`), demo...))
	})
	base := site.URL("/pages/")
	return append(pagesUnder(base, ".html", `
		calendar kanban widgets UI/buttons UI/navbar UI/timeline forms/advanced forms/general forms/validation
		tables/data mailbox/compose mailbox/mailbox examples/e-commerce examples/profile examples/register`),
		realPage{base + "UI/modals.html", `[data-target="#modal-default"]`},
		realPage{base + "examples/projects.html", `.navbar [data-toggle="dropdown"]`},
	)
}

func pythonPages(t *testing.T) []realPage {
	return pagesUnder(harness.ServeDir(t, harness.PythonManual(t)).URL("/"), ".html", `
		index search genindex-Q bugs tutorial/index tutorial/errors library/bisect library/json library/colorsys
		howto/sorting faq/installed reference/toplevel_components`)
}

// giteaPages fills a server with a repository and an issue, and signs the tab in.
func giteaPages(t *testing.T, tab *harness.Tab) []realPage {
	gitea := harness.StartGitea(t)
	gitea.Register(t, "ada")
	post := func(path string, body harness.Args) { gitea.API(t, "ada", http.MethodPost, path, body, nil) }
	post("/user/repos", harness.Args{"name": "engine", "auto_init": true, "readme": "Default", "issue_labels": "Default"})
	post("/repos/ada/engine/issues", harness.Args{"title": "The gears jam", "body": "- [ ] oil\n- [x] *look*", "labels": []int{1}})
	post("/repos/ada/engine/issues/1/comments", harness.Args{"body": "See the [notes](/ada/engine)."})

	tab.Navigate(gitea.URL + "/user/login")
	tab.Act(harness.Type("#user_name", "ada"), harness.Type("#password", harness.GiteaPassword), harness.Key("Enter"))
	tab.Await(`location.pathname === "/"`)
	return append(pagesUnder(gitea.URL+"/", "", `
		explore/repos ada repo/create user/settings user/settings/account ada/engine ada/engine/issues ada/engine/issues/1
		ada/engine/issues/new ada/engine/labels ada/engine/settings ada/engine/commits/branch/main`),
		realPage{gitea.URL + "/ada/engine/branches", ".show-create-branch-modal"},
	)
}
