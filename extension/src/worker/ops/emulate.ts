// The ops that set a tab up: emulate and mock. Neither needs a page, so they work on one that failed to load.
import type { Emulation } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { need } from "../lacking";
import { state } from "../state";
import { TOP } from "../tab/frames";
import { emulationWords } from "../tab/overrides";
import type { Tab } from "../tab/tab";
import { ignore } from "../time";
import type { Perform, Running } from "./running";

const SCREENS = { phone: { width: 390, height: 844 }, tablet: { width: 820, height: 1180 } };

/** The browser's own spelling of a name, if it knows it. */
function known(argument: string, written: string, example: string, spell: (name: string) => string | undefined) {
  try {
    const name = spell(written.trim());
    if (name) return name;
  } catch {}
  throw new Failure(
    "invalid_params",
    `${argument} ${quote(clip(written, 60))} is unknown; give one such as ${example}`,
  );
}

const localeFor = (tag: string) => Intl.DateTimeFormat.supportedLocalesOf(tag.replaceAll("_", "-"))[0];
const zoneFor = (timeZone: string) => new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;

/** What the op names takes the place of what was emulated before, and the rest stays. */
function wanted({ op, work }: Running): Emulation {
  const { width, height, device, color_scheme, reduced_motion, locale, timezone, geolocation, offline } = op;
  if (op.permissions && !state.session)
    throw new Failure(
      "forbidden",
      "permissions are granted only in sessions; in the user's browser, use handoff when the page asks for one",
    );
  const named = { width, height, device, color_scheme, reduced_motion, geolocation, offline };
  const emulation: Emulation = {
    ...work.tab.overrides.emulation,
    ...(device && SCREENS[device]),
    ...Object.fromEntries(Object.entries(named).filter(([, value]) => value !== undefined)),
    ...(locale && { locale: known("locale", locale, "de-DE", localeFor) }),
    ...(timezone && { timezone: known("timezone", timezone, "Asia/Tokyo", zoneFor) }),
  };
  const permissions =
    op.permissions ?? (geolocation && state.session && [...(emulation.permissions ?? []), "geolocation"]);
  return permissions ? { ...emulation, permissions: [...new Set(permissions)] } : emulation;
}

async function reach(tab: Tab): Promise<void> {
  tab.dialogs.refuse();
  if (tab.crashed) throw tab.crashFailure();
  await tab.requireDriver();
}

export const emulate: Perform = async (running) => {
  need("emulate");
  const { work, op, effects } = running;
  const { tab } = work;
  const before = tab.overrides.emulation;
  const emulation = op.reset ? {} : wanted(running);
  await reach(tab);
  const page = await tab.frames.call(TOP, "about").catch(ignore);
  await (page ? running.begin() : running.announce());
  await tab.overrides.emulate(emulation);
  effects.changed ||= emulationWords(emulation) !== emulationWords(before);
  const words = emulationWords(emulation);
  const line = [words ? `emulating ${words}` : "emulation is off"];
  if (!page) return line.join("; ");

  // The page hears of a new size or preference as it next draws.
  for (const _ of [1, 2]) await tab.frames.call(TOP, "nextFrame").catch(ignore);
  await running.settle();
  const width = (await tab.frames.call(TOP, "about").catch(ignore))?.width;
  if ((op.width || op.device) && width && width !== emulation.width)
    line.push(`the view spans ${width} px of the page`);
  if (emulation.device !== before.device || emulation.locale !== before.locale)
    line.push("reload a page that decides by device or language as it loads");
  if (op.geolocation && !state.session) line.push("the page still needs the user's permission to know the location");
  return line.join("; ");
};

export const mock: Perform = async (running) => {
  need("mock");
  const { tab, call } = running.work;
  const { url: glob, status, body, headers, abort, reset } = running.op;
  const { mocks } = tab.overrides;
  if (!reset && !call.allow_eval)
    throw new Failure(
      "forbidden",
      "mock is off in the user's browser; use a session, or ask the user to set TABWIRE_ALLOW_EVAL=1",
    );
  const shown = (text: string) => quote(clip(tab.logs.secrets.address(text), 200));
  if (reset && glob !== undefined && !mocks.globs.includes(glob))
    throw new Failure("not_found", `no mock has that url; the tab has ${mocks.globs.map(shown).join(", ") || "none"}`);
  await reach(tab);
  await running.announce();
  if (reset) mocks.remove(glob);
  else mocks.add(glob ?? "", { status, body, headers, abort });
  await tab.overrides.apply();
  if (reset) return glob === undefined ? "mocks are off" : `${shown(glob)} is no longer mocked`;
  return `mocking ${shown(glob ?? "")}: ${abort ? "abort" : (status ?? 200)}`;
};
