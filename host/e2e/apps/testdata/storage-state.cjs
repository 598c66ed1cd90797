// Opens a page in Playwright with one storageState, prints what the page found, signs in anew and saves another.
const { chromium } = require("playwright-core");

async function main([executablePath, resolverFlag, url, from, to]) {
  const browser = await chromium.launch({ executablePath, args: [resolverFlag] });
  const context = await browser.newContext({ storageState: from });
  const page = await context.newPage();
  await page.goto(url);
  console.log(await page.evaluate("first"));
  await page.evaluate(`done(indexedDB.deleteDatabase("auth")).then(() => signIn("playwright"))`);
  await context.storageState({ path: to, indexedDB: true });
  await browser.close();
}

main(process.argv.slice(2));
