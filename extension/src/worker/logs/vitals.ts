// A page's web vitals as lines.
import type { Culprit, Vitals } from "../../page/watch/vitals";
import type { Masker } from "../../shared/mask";
import { clip, quote } from "../../shared/text";
import { traits } from "../browser";

/** Up to the first is good, and over the second is poor, as the Core Web Vitals have it. */
const LIMITS = { lcp: [2500, 4000], cls: [0.1, 0.25], inp: [200, 500] } as const;
/** The browser keeps no event that took less. */
const SLOW_MS = 104;
const PARTIAL = "; the browser kept only the first entries, so it may be worse";
const UNKEPT = "not measured: this browser keeps no record of that";

const ms = (time: number): string => `${Math.round(time)} ms`;

const verdict = (value: number, [good, poor]: readonly [number, number]): string =>
  value <= good ? "(good)" : value <= poor ? "(needs improvement)" : "(poor)";

export function vitalsLines({ firstByte, firstPaint, lcp, cls, inp, tasks }: Vitals, secrets: Masker): string[] {
  const address = (url: string) => quote(clip(secrets.address(clip(url, 2000)), 200));
  const named = (element: Culprit | undefined) => {
    if (!element) return "an element that is gone or in a shadow root";
    const text = element.text && ` with ${quote(clip(secrets.hide(element.text, "prose"), 60))}`;
    return quote(clip(element.selector, 100)) + text;
  };
  const lines = [
    lcp
      ? `LCP ${ms(lcp.ms)} ${verdict(lcp.ms, LIMITS.lcp)}: ${named(lcp.element)}${lcp.url && ` from ${address(lcp.url)}`}`
      : "LCP not measured: nothing was painted, or the page loaded out of sight; reload it",
    !cls
      ? `CLS ${UNKEPT}`
      : `CLS ${Number(cls.score.toFixed(3))} ${verdict(cls.score, LIMITS.cls)}` +
        `${cls.score ? `: most by ${named(cls.element)}` : ""}${cls.partial ? PARTIAL : ""}`,
  ];
  if (inp) {
    const input = `${inp.event} on ${named(inp.element)}`;
    const line = inp.slow
      ? `INP ${ms(inp.ms)} ${verdict(inp.ms, LIMITS.inp)}: ${input}; waited ${ms(inp.delay)}, handlers ${ms(inp.handlers)}`
      : `INP under ${SLOW_MS} ms (good): the first input took ${ms(inp.ms)}, ${input}`;
    lines.push(line + (inp.partial ? PARTIAL : ""));
  } else
    lines.push(`INP not measured: ${traits.imitatesInput ? "only a person's input counts" : "no click or key yet"}`);
  if (!tasks) lines.push(`long tasks ${UNKEPT}`);
  else lines.push(tasks.count ? `long tasks: ${tasks.count}, ${ms(tasks.ms)} in all` : "long tasks: none");
  for (const { ms: took, at, script, invoker, url } of tasks?.longest ?? []) {
    const parts = [script && quote(clip(script, 100)), url && `in ${address(url)}`];
    const cause = [...parts, invoker && invoker !== url && `from ${address(invoker)}`].filter(Boolean).join(" ");
    lines.push(`  ${ms(took)} at ${ms(at)}: ${cause || "the browser names no script"}`);
  }
  const early = [
    firstByte !== undefined && `TTFB ${ms(firstByte)}`,
    firstPaint !== undefined && `FCP ${ms(firstPaint)}`,
  ];
  return [...lines, early.filter(Boolean).join(", ")];
}
