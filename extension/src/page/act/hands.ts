// The hand for each kind of op.
import { Adjusting } from "./adjust";
import { Selecting, Ticking } from "./choice";
import { Dragging } from "./drag";
import { Dropdown } from "./dropdown";
import { Extracting } from "./extract";
import { Keying } from "./key";
import { Marking } from "./mark";
import { Bystanding, Clicking, Hovering, Pointing } from "./pointer";
import { Wheeling } from "./scroll";
import { Typing } from "./type";
import { Uploading } from "./upload";

export const HANDS = {
  click: Clicking,
  point: Pointing,
  bystand: Bystanding,
  hover: Hovering,
  drag: Dragging,
  mark: Marking,
  scroll: Wheeling,
  check: Ticking,
  select: Selecting,
  dropdown: Dropdown,
  type: Typing,
  adjust: Adjusting,
  key: Keying,
  upload: Uploading,
  extract: Extracting,
};

export type HandName = keyof typeof HANDS;
export type HandOf<Name extends HandName> = InstanceType<(typeof HANDS)[Name]>;
export type ArgsOf<Name extends HandName> = ConstructorParameters<(typeof HANDS)[Name]>[1];
export type ReadyOf<Name extends HandName> = Awaited<ReturnType<HandOf<Name>["arm"]>>;
