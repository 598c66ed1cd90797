package harness

import (
	"net/http"
	"testing"
)

// vaultScript stores one of everything that a sign-in can be made of, and gives it back as text.
const vaultScript = `
const done = (request) => new Promise((resolve, reject) => {
	request.onsuccess = () => resolve(request.result);
	request.onerror = () => reject(request.error);
});
const database = (name) => done(Object.assign(indexedDB.open(name, 3), {onupgradeneeded: ({target: {result}}) => {
	result.createObjectStore("users", {keyPath: "id", autoIncrement: true}).createIndex("by mail", ["host", "mail"], {unique: true});
	result.createObjectStore("loose");
}}));
async function put(store, value, key) {
	const db = await database("auth"), transaction = db.transaction(store, "readwrite");
	transaction.objectStore(store).put(value, key);
	await new Promise((resolve) => transaction.oncomplete = resolve);
	db.close();
}
async function get(store, key, index) {
	if (!(await indexedDB.databases()).length) return undefined;
	const db = await database("auth"), from = db.transaction(store).objectStore(store);
	return done((index ? from.index(index) : from).get(key)).finally(() => db.close());
}
async function signIn(name) {
	await fetch("/sign-in?name=" + name);
	localStorage.token = name + " é\u0000\ud83d";
	await put("users", {host: "h", mail: "m", name});
	const rich = {since: new Date(5), key: new Uint8Array([1, 2]), roles: new Map([["a", new Set([7n])]]), none: undefined};
	await put("loose", Object.assign(rich, {self: rich}), [new Date(9), "rich"]);
	return "signed in";
}
async function who() {
	const token = localStorage.token, rich = await get("loose", [new Date(9), "rich"]);
	return [
		"cookies=" + await (await fetch("/who")).text(), "local=" + token?.replace(" é\u0000\ud83d", ""),
		"db=" + (await get("users", ["h", "m"], "by mail"))?.name,
		"rich=" + (rich && [+rich.since, ...rich.key, ...rich.roles.get("a"), "none" in rich, rich.self === rich].join("/")),
	].join(" ");
}`

// SignedOutOfVault is what who() gives in a fresh browser.
const SignedOutOfVault = "cookies=/ local=undefined db=undefined rich=undefined"

// SignedInToVault is what who() gives after signIn(name).
func SignedInToVault(name string) string {
	return "cookies=" + name + "/" + name + " local=" + name + " db=" + name + " rich=5/1/2/7/true/true"
}

// ServeVault starts a site whose page has the functions signIn(name) and who(), and as `first` what who() gave on loading.
// A sign-in is an HttpOnly cookie with no expiry, a lasting cookie, local storage and IndexedDB.
func ServeVault(t testing.TB) *Site {
	site := Serve(t, Pages{"/vault.js": vaultScript, "/": `<title>Vault</title><script src="/vault.js"></script><script>var first = who()</script>`})
	site.HandleFunc("/sign-in", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Set-Cookie", "session="+r.FormValue("name")+"; HttpOnly; SameSite=Strict")
		w.Header().Add("Set-Cookie", "lasting="+r.FormValue("name")+"; Max-Age=3600")
	})
	site.HandleFunc("/who", func(w http.ResponseWriter, r *http.Request) {
		values := map[string]string{}
		for _, cookie := range r.Cookies() {
			values[cookie.Name] = cookie.Value
		}
		w.Header().Set("Content-Type", "text/plain")
		_, _ = w.Write([]byte(values["session"] + "/" + values["lasting"]))
	})
	return site
}
