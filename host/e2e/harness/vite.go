package harness

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tabwire/host/internal/must"
)

const viteProject = "host/e2e/apps/testdata/orders"

// Vite serves a React application that sells tea. With no postcode, "Place order" gets a 422, which the application
// takes for a receipt and throws on. It has a dark theme, one column below 600 px, and is taller than any viewport.
type Vite struct {
	// URL is its address with no slash at the end, Addr its host:port, and Dir the copy of its sources that is served.
	URL, Addr, Dir string

	mutex  sync.Mutex
	orders []Order
}

// Order is what the application posts to /api/orders.
type Order struct {
	Tea      string `json:"tea"`
	Quantity int    `json:"quantity"`
	Postcode string `json:"postcode"`
}

// StartVite runs the application in Vite's development server.
func StartVite(t testing.TB) *Vite {
	t.Helper()
	return startVite(t, "dev")
}

// StartViteBuild serves the application's minified build, whose source maps are files of their own.
func StartViteBuild(t testing.TB) *Vite {
	t.Helper()
	return startVite(t, "preview")
}

func startVite(t testing.TB, server string) *Vite {
	t.Helper()
	addr, modules := FreeAddr(t), npmAsset(t, viteProject, nil)
	v := &Vite{URL: "http://" + addr, Addr: addr, Dir: shortTempDir(t)}
	must.Pass(t, os.CopyFS(v.Dir, os.DirFS(filepath.Join(Root(t), viteProject))))
	must.Pass(t, os.Symlink(modules, filepath.Join(v.Dir, "node_modules")))
	api := Serve(t, nil)
	api.HandleFunc("GET /api/teas", listTeas)
	api.HandleFunc("POST /api/orders", v.takeOrder)
	vite := func(args ...string) *exec.Cmd {
		// The native loader writes nothing into the modules, which tests share.
		cmd := exec.Command("node", append([]string{filepath.Join(modules, "vite/bin/vite.js"), "--configLoader", "native"}, args...)...)
		cmd.Dir, cmd.Env = v.Dir, []string{"HOME=" + v.Dir, "PATH=" + os.Getenv("PATH"), "ORDERS_API=" + api.URL("")}
		return cmd
	}
	if server == "preview" {
		if printed, err := vite("build").CombinedOutput(); err != nil {
			t.Fatalf("vite build: %v\n%s", err, printed)
		}
	}
	ip, port, err := net.SplitHostPort(addr)
	must.Pass(t, err)
	Spawn(t, vite(server, "--host", ip, "--port", port, "--strictPort")).Await(t, "Vite", func() bool {
		// Until it has bundled React, a page's first load would hang.
		_, err := os.Stat(filepath.Join(v.Dir, ".vite/deps/_metadata.json"))
		return (err == nil || server == "preview") && answers(v.URL)
	})
	return v
}

// Orders are those that were posted, taken or refused.
func (v *Vite) Orders() []Order {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return slices.Clone(v.orders)
}

// Place is the line and column, each from 1, at which a text first stands in a source file such as "src/api.ts".
func (v *Vite) Place(t testing.TB, file, text string) (line, column int) {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(v.Dir, file))
	must.Pass(t, err)
	before, _, found := strings.Cut(string(source), text)
	if !found {
		t.Fatalf("%s does not hold %q", file, text)
	}
	return strings.Count(before, "\n") + 1, len(before) - strings.LastIndex(before, "\n")
}

func (v *Vite) takeOrder(w http.ResponseWriter, r *http.Request) {
	var order Order
	if err := json.NewDecoder(r.Body).Decode(&order); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.orders = append(v.orders, order)
	if order.Postcode == "" {
		answerJSON(w, http.StatusUnprocessableEntity, Args{"errors": Args{"postcode": "must not be blank"}})
		return
	}
	answerJSON(w, http.StatusCreated, Args{"order": Args{"id": len(v.orders)}})
}

func listTeas(w http.ResponseWriter, _ *http.Request) {
	var teas []Args
	for i, name := range strings.Fields("Assam Bancha Ceylon Darjeeling Genmaicha Gyokuro Hojicha Keemun Matcha Nilgiri Oolong Sencha") {
		teas = append(teas, Args{"name": name, "price": 4 + i})
	}
	answerJSON(w, http.StatusOK, teas)
}

func answerJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}
