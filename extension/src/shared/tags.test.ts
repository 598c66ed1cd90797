import assert from "node:assert/strict";
import { below, property, some } from "../../testing/seeded";
import { areaOf, encloses, gapBetween, overlaps } from "./geometry";
import { placeTags } from "./tags";

const picture = { left: 0, top: 0, right: 400, bottom: 300 };

function control() {
  const [left, top, most] = [below(350), below(250), below(2) ? 20 : 150];
  return { box: { left, top, right: left + 5 + below(most), bottom: top + 5 + below(most) }, width: 24, height: 13 };
}

property("a tag is tied to its control, and hides no other tag and no small control", 300, () => {
  const controls = some(30, control, 1);
  const tags = placeTags(controls, picture, () => below(3));
  for (const [index, { box }] of controls.entries()) {
    const tag = tags[index];
    if (!tag) continue;
    assert.ok(encloses(picture, tag.box));
    assert.equal(gapBetween(tag.leader ?? tag.box, box) + gapBetween(tag.leader ?? tag.box, tag.box), 0);
    assert.ok(tags.every((other) => !other || other === tag || !overlaps(other.box, tag.box)));
    assert.ok(controls.every((other) => areaOf(other.box) >= 5 * areaOf(tag.box) || !overlaps(other.box, tag.box)));
  }
});

property("a control on its own always has a tag", 100, () => {
  assert.ok(placeTags([control()], picture, () => 0)[0]);
});
