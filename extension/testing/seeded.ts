// Properties checked on generated inputs. TestTypeScript passes its flags -seed and -scale.
import { test } from "node:test";

const { SEED = "1", SCALE = "1" } = process.env;
let state = 0;

export function reseed(): void {
  state = Number(SEED);
}

/** Each property starts from the seed, so a failure repeats whatever else runs. */
export function property(name: string, rounds: number, check: (round: number) => void): void {
  test(name, () => {
    reseed();
    for (let round = 0; round < rounds * Number(SCALE); round++) check(round);
  });
}

export function below(limit: number): number {
  state = (state * 48271) % 2147483647;
  return state % limit;
}

export const pick = <Item>(choices: Item[]): Item => choices[below(choices.length)] as Item;

export const some = <Item>(most: number, make: () => Item, least = 0): Item[] =>
  Array.from({ length: least + below(most + 1 - least) }, make);

export const mixture = (pieces: string[], most: number, least = 0): string =>
  some(most, () => pick(pieces), least).join("");

export const anyCase = (text: string): string =>
  [...text].map((letter) => pick([letter.toLowerCase(), letter.toUpperCase()])).join("");
