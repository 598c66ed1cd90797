// Fuzzing, guided by V8's own counts of the blocks that ran. With no time to fuzz for, a target checks its samples.
import { Session } from "node:inspector/promises";
import { test } from "node:test";
import { below, pick, reseed } from "./seeded";

const FUZZ_MS = Number(process.env.FUZZ_MS ?? 0);
/** Asking for the counts costs far more than most inputs, so they are asked for after a number of them. */
const BATCH = 24;
const LONGEST = 400;
/** No input this short should take as long. It is processor time, which the machine's load does not add to. */
const SLOW_US = 500_000;
const ODD = [..."\0\t\n\r \"'\\/%éİß\u00a0\u2028\ufeff😀", "\ud800", "constructor", "__proto__"];

export interface Corpus {
  /** Inputs to start from. One that a fix was made for belongs here. */
  samples: string[];
  /** The words of the grammar. */
  words: string[];
}

function mutate(text: string, inputs: string[], words: string[]): string {
  const start = below(text.length + 1);
  const end = start + below(Math.min(text.length - start, pick([1, 4, 40])) + 1);
  const other = pick(inputs);
  const from = below(other.length + 1);
  const piece = pick([
    () => "",
    () => pick(words),
    () => pick(words),
    () => pick(ODD),
    () => String.fromCharCode(32 + below(95)),
    () => text.slice(start, end).repeat(pick([2, 3, 30])),
    () => other.slice(from, from + below(40)),
  ])();
  return (text.slice(0, start) + piece + text.slice(pick([start, end]))).slice(0, LONGEST);
}

type Check = (input: string) => unknown;

async function checkOne(check: Check, input: string): Promise<void> {
  const before = process.cpuUsage();
  try {
    await check(input);
    if (process.cpuUsage(before).user > SLOW_US) throw new Error("it took too long");
  } catch (cause) {
    throw new Error(`fails on ${JSON.stringify(input)}`, { cause });
  }
}

/** Gives the blocks that have run since it was last called. */
async function watchBlocks(session: Session): Promise<() => Promise<string[]>> {
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  return async () => {
    const { result } = await session.post("Profiler.takePreciseCoverage");
    const functions = result.filter(({ url }) => url === import.meta.url).flatMap((script) => script.functions);
    // V8 lists a block only where its count differs from that of the block around it, so one that did not run is news too.
    return functions.flatMap(({ ranges }) =>
      ranges.map(({ startOffset, endOffset, count }) => `${startOffset}-${endOffset}${count ? "+" : ""}`),
    );
  };
}

// V8 counts blocks only in functions that it compiles from here on.
const blocksRun = FUZZ_MS ? await watchBlocks(new Session()) : undefined;

/** `check` throws if a property does not hold of the input. Inputs that reach new code are kept, and built on. */
export function fuzz(name: string, { samples, words }: Corpus, check: Check): void {
  test(name, async (t) => {
    for (const sample of samples) await checkOne(check, sample);
    if (!blocksRun) return;
    reseed();
    const inputs = [...samples];
    const seen = new Set<string>();
    const reachesNews = async (batch: string[]): Promise<string[]> => {
      await blocksRun();
      for (const input of batch) await checkOne(check, input);
      return (await blocksRun()).filter((block) => !seen.has(block));
    };
    let tried = 0;
    for (const end = Date.now() + FUZZ_MS; Date.now() < end; tried += BATCH) {
      const batch = Array.from({ length: BATCH }, () => {
        let input = pick(inputs);
        for (let edits = 1 + below(4); edits > 0; edits--) input = mutate(input, inputs, words);
        return input;
      });
      const news = await reachesNews(batch);
      for (const input of news.length ? batch : []) {
        const own = await reachesNews([input]);
        if (own.length) inputs.push(input);
        for (const block of own) seen.add(block);
      }
      for (const block of news) seen.add(block);
    }
    t.diagnostic(`${tried} inputs, ${inputs.length - samples.length} kept, ${seen.size} blocks`);
  });
}
