// The ref numbers that the service has set aside for a run in this browser. A few are asked for ahead, so that a reply need not wait.
import { LinkReserve, type LinkReserveResult } from "../../protocol.gen";
import { setNewest } from "../../shared/bounded";
import { link } from "../link";
import { ignore } from "../time";

const AHEAD = 40;
const MOST_RUNS = 200;

interface Stock {
  numbers: number[];
  /** The latest request for more. They are made one at a time, so that the numbers stay in order. */
  refilled: Promise<unknown>;
}

const stocks = new Map<string, Stock>();

const stockOf = (run: string): Stock =>
  setNewest(stocks, run, stocks.get(run) ?? { numbers: [], refilled: Promise.resolve() }, MOST_RUNS);

function refill(run: string, stock: Stock, wanted: number): Promise<unknown> {
  stock.refilled = stock.refilled.catch(ignore).then(async () => {
    const count = wanted - stock.numbers.length;
    if (count <= 0) return;
    const { first } = await link.request<LinkReserveResult>(LinkReserve, { run, count });
    for (let number = first; number < first + count; number++) stock.numbers.push(number);
  });
  return stock.refilled;
}

export function askAhead(run: string): void {
  const stock = stockOf(run);
  if (stock.numbers.length < AHEAD / 2) refill(run, stock, AHEAD).catch(ignore);
}

export async function takeNumbers(run: string, count: number): Promise<number[]> {
  const stock = stockOf(run);
  while (stock.numbers.length < count) await refill(run, stock, count);
  return stock.numbers.splice(0, count);
}

export const forgetNumbers = (run: string): unknown => stocks.delete(run);
