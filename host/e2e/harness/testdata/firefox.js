// Runs in Firefox's own window. It gives the tests what WebDriver does not: tab ids, and the extension's pages.
{
  const load = (path) => ChromeUtils.importESModule(path);
  const { NavigableManager } = load("chrome://remote/content/shared/NavigableManager.sys.mjs");
  const { ExtensionParent } = load("resource://gre/modules/ExtensionParent.sys.mjs");
  const extension = () => WebExtensionPolicy.getActiveExtensions().find(({ name }) => name === "Tabwire").extension;
  const browsers = () =>
    [...Services.wm.getEnumerator("navigator:browser")].flatMap(({ gBrowser }) => gBrowser?.browsers ?? []);
  const contextOf = (id) => NavigableManager.getBrowsingContextById(id) ?? BrowsingContext.get(Number(id));

  // Every name under .test is this machine. The preference takes no patterns.
  const names = new Set();
  Services.obs.addObserver((request) => {
    const { host } = request.QueryInterface(Ci.nsIHttpChannel).URI;
    if (!host.endsWith(".test") || names.has(host)) return;
    Services.prefs.setStringPref("network.dns.localDomains", [...names.add(host)].join());
  }, "http-on-modify-request");

  function describe(context) {
    const url = context.currentURI?.spec ?? "";
    const type = url.startsWith("moz-extension:") ? "extension" : context.parent ? "iframe" : "page";
    return { targetId: NavigableManager.getIdForBrowsingContext(context) ?? String(context.id), type, url };
  }

  /** A debugger evaluates whatever the page's content policy says. This runs in the page's process. */
  async function evaluate(expression, replyTo) {
    try {
      const box = Cu.Sandbox(Services.scriptSecurityManager.getSystemPrincipal(), { freshCompartment: true });
      ChromeUtils.importESModule("resource://gre/modules/jsdebugger.sys.mjs").addDebuggerToGlobal(box);
      const outcome = new box.Debugger().makeGlobalObjectReference(content).executeInGlobal(expression);
      const plain = (value) => value?.unsafeDereference?.() ?? value;
      if ("throw" in outcome) throw plain(outcome.throw);
      const value = Cu.waiveXrays(await plain(outcome.return));
      sendAsyncMessage(replyTo, { json: content.wrappedJSObject.JSON.stringify(value) });
    } catch (error) {
      sendAsyncMessage(replyTo, { threw: String(error) });
    }
  }

  window.harness = {
    targets: () =>
      [...new Set([...browsers(), ...[...extension().views].map(({ xulBrowser }) => xulBrowser)])]
        .flatMap((browser) => browser?.browsingContext?.getAllBrowsingContextsInSubtree() ?? [])
        .map(describe),

    tab: (id) => describe(ExtensionParent.apiManager.global.tabTracker.getTab(id).linkedBrowser.browsingContext),

    takeErrors() {
      const messages = Services.console.getMessageArray().map(String);
      Services.console.reset();
      return messages.filter((message) => /moz-extension|tabwire/i.test(message)).join("\n");
    },

    origin: () => extension().baseURL,

    stopBackground: () => extension().terminateBackground({ disableResetIdleForTest: true }),

    hasCrashed(id) {
      const tab = ExtensionParent.apiManager.global.tabTracker.getTab(id);
      const shown = tab.linkedBrowser.contentDocument;
      // A tab out of sight is only unloaded. The page that one in front gets is never "complete".
      if (!tab.selected) return tab.hasAttribute("pending");
      return shown?.documentURI.startsWith("about:tabcrashed") === true && shown.readyState !== "loading";
    },

    setSiteAccess(allowed) {
      const { ExtensionPermissions } = load("resource://gre/modules/ExtensionPermissions.sys.mjs");
      const access = { permissions: [], origins: ["<all_urls>"] };
      return ExtensionPermissions[allowed ? "add" : "remove"](extension().id, access, extension());
    },

    openInContainer: (url) =>
      ExtensionParent.apiManager.global.tabTracker.getId(gBrowser.addTrustedTab(url, { userContextId: 2 })),

    hasDialog: (id) => contextOf(id).embedderElement.hasAttribute("tabDialogShowing"),

    /** A real file chooser could not be closed, so this one cancels itself. */
    cancelChoosers() {
      const picker = {
        QueryInterface: ChromeUtils.generateQI(["nsIFilePicker"]),
        init() {},
        appendFilter() {},
        appendFilters() {},
        appendRawFilter() {},
        open: (callback) => setTimeout(() => callback.done(Ci.nsIFilePicker.returnCancel)),
      };
      Components.manager
        .QueryInterface(Ci.nsIComponentRegistrar)
        .registerFactory(Services.uuid.generateUUID(), "", "@mozilla.org/filepicker;1", {
          createInstance: (iid) => picker.QueryInterface(iid),
        });
    },

    /** Presses a key, or else types text, wherever the focus is in the window of an extension's page. */
    keyboard(id, key, text) {
      const view = contextOf(id).topChromeWindow;
      const keys = Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor);
      keys.beginInputTransactionForTests(view);
      if (!key) return keys.commitCompositionWith(text);
      const event = new view.KeyboardEvent("", { key, code: key });
      keys.keydown(event);
      return keys.keyup(event);
    },

    cancelDialogs: (id) => contextOf(id).top.embedderElement.tabDialogBox.abortAllDialogs(),

    processOf: (id) => contextOf(id).currentWindowGlobal.osPid,

    close(id) {
      const browser = contextOf(id)?.top.embedderElement;
      const gBrowser = browser?.getTabBrowser();
      gBrowser?.removeTab(gBrowser.getTabForBrowser(browser), { skipPermitUnload: true });
    },

    evalInExtension: (id, expression) =>
      new Promise((resolve, reject) => {
        const browser = contextOf(id).embedderElement;
        const { messageManager } = browser;
        // A toolbar's popup loads out of sight and is then moved to its panel, which the answer does not follow.
        browser.addEventListener("SwapDocShells", () => reject(new Error("the page has moved")), { once: true });
        const replyTo = crypto.randomUUID();
        messageManager.addMessageListener(replyTo, ({ data }) =>
          data.threw ? reject(new Error(data.threw)) : resolve(JSON.parse(data.json ?? "null")),
        );
        const source = `(${evaluate})(${JSON.stringify(expression)}, "${replyTo}")`;
        messageManager.loadFrameScript(`data:,${encodeURIComponent(source)}`, false);
      }),
  };
  undefined;
}
