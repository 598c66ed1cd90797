// Shows the React Aria components that the address's fragment names. `state` holds what they report.
import { CalendarDate, Time } from "@internationalized/date";
import { useEffect, useState } from "react";
import * as A from "react-aria-components";
import { createRoot } from "react-dom/client";

window.state = {};
const keep = (name) => (value) => {
  window.state[name] = value instanceof Set ? [...value].join() : String(value);
};
const FRUIT = ["Apple", "Blood orange", "Orange", "Pear"];

const Options = () => (
  <A.Popover>
    <A.ListBox>
      {FRUIT.map((name) => (
        <A.ListBoxItem key={name} id={name}>
          {name}
        </A.ListBoxItem>
      ))}
    </A.ListBox>
  </A.Popover>
);
const Segments = () => <A.DateInput>{(segment) => <A.DateSegment segment={segment} />}</A.DateInput>;

const Lists = () => (
  <>
    <A.Select onChange={keep("select")}>
      <A.Label>Fruit</A.Label>
      <A.Button>
        <A.SelectValue />
      </A.Button>
      <Options />
    </A.Select>
    <A.Select selectionMode="multiple" defaultValue={["Apple"]} onChange={keep("basket")}>
      <A.Label>Basket</A.Label>
      <A.Button>
        <A.SelectValue />
      </A.Button>
      <Options />
    </A.Select>
    <A.ComboBox onChange={keep("combo")}>
      <A.Label>Juice</A.Label>
      <A.Input />
      <A.Button>▼</A.Button>
      <Options />
    </A.ComboBox>
  </>
);

const Values = () => (
  <>
    <A.DateField onChange={keep("date")}>
      <A.Label>Born</A.Label>
      <Segments />
    </A.DateField>
    <A.DateField defaultValue={new CalendarDate(2031, 2, 10)} onChange={keep("due")}>
      <A.Label>Due</A.Label>
      <Segments />
    </A.DateField>
    <A.TimeField defaultValue={new Time(8, 45)} onChange={keep("time")}>
      <A.Label>Alarm</A.Label>
      <Segments />
    </A.TimeField>
    <A.NumberField
      defaultValue={5}
      maxValue={5000}
      formatOptions={{ style: "currency", currency: "USD" }}
      onChange={keep("number")}
    >
      <A.Label>Price</A.Label>
      <A.Group>
        <A.Button slot="decrement">-</A.Button>
        <A.Input />
        <A.Button slot="increment">+</A.Button>
      </A.Group>
    </A.NumberField>
    <A.Slider defaultValue={0.2} maxValue={1} step={0.01} formatOptions={{ style: "percent" }} onChangeEnd={keep("slider")}>
      <A.Label>Opacity</A.Label>
      <A.SliderTrack>
        <A.SliderThumb />
      </A.SliderTrack>
    </A.Slider>
    <A.Switch onChange={keep("switch")}>Wi-Fi</A.Switch>
  </>
);

function Collections() {
  const [tags, setTags] = useState(["News", "Travel", "Games"]);
  useEffect(() => keep("tags")(tags), [tags]);
  return (
    <>
      <A.TagGroup
        selectionMode="multiple"
        onSelectionChange={keep("chosenTags")}
        onRemove={(keys) => setTags(tags.filter((tag) => !keys.has(tag)))}
      >
        <A.Label>Topics</A.Label>
        <A.TagList>
          {tags.map((tag) => (
            <A.Tag key={tag} id={tag} textValue={tag}>
              {tag} <A.Button slot="remove">×</A.Button>
            </A.Tag>
          ))}
        </A.TagList>
      </A.TagGroup>
      <A.Table aria-label="Stock" selectionMode="multiple" onSelectionChange={keep("rows")} onSortChange={({ column }) => keep("sort")(column)}>
        <A.TableHeader>
          <A.Column>
            <A.Checkbox slot="selection" />
          </A.Column>
          <A.Column id="name" isRowHeader allowsSorting>
            Name
          </A.Column>
        </A.TableHeader>
        <A.TableBody>
          {FRUIT.map((name) => (
            <A.Row key={name} id={name}>
              <A.Cell>
                <A.Checkbox slot="selection" />
              </A.Cell>
              <A.Cell>{name}</A.Cell>
            </A.Row>
          ))}
        </A.TableBody>
      </A.Table>
    </>
  );
}

const Overlays = () => (
  <>
    <A.MenuTrigger>
      <A.Button>Actions</A.Button>
      <A.Popover>
        <A.Menu onAction={keep("action")}>
          <A.MenuItem id="copy">Copy</A.MenuItem>
          <A.SubmenuTrigger>
            <A.MenuItem>Share</A.MenuItem>
            <A.Popover>
              <A.Menu onAction={keep("action")}>
                <A.MenuItem id="mail">By mail</A.MenuItem>
              </A.Menu>
            </A.Popover>
          </A.SubmenuTrigger>
        </A.Menu>
      </A.Popover>
    </A.MenuTrigger>
    <A.DialogTrigger>
      <A.Button>Sign up</A.Button>
      <A.ModalOverlay>
        <A.Modal>
          <A.Dialog>
            <A.Heading slot="title">Who are you?</A.Heading>
            <A.TextField onChange={keep("name")}>
              <A.Label>Name</A.Label>
              <A.Input />
            </A.TextField>
            <A.Select onChange={keep("select")}>
              <A.Label>Fruit</A.Label>
              <A.Button>
                <A.SelectValue />
              </A.Button>
              <Options />
            </A.Select>
            <A.Button slot="close" onPress={() => keep("action")("join")}>
              Join
            </A.Button>
          </A.Dialog>
        </A.Modal>
      </A.ModalOverlay>
    </A.DialogTrigger>
  </>
);

function Page() {
  const Part = { Lists, Values, Collections, Overlays }[location.hash.slice(1)];
  useEffect(() => {
    window.ready = true;
  }, []);
  return (
    <A.I18nProvider locale="en-US">
      <Part />
    </A.I18nProvider>
  );
}

createRoot(document.getElementById("root")).render(<Page />);
