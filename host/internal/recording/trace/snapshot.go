package trace

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

func (w *Writer) snapshot(tab int, at float64, s protocol.RecordedSnapshot) error {
	var dom protocol.RecordedDOM
	if err := json.Unmarshal([]byte(s.DOM), &dom); err != nil {
		return err
	}
	w.masker.Learn(dom.Passwords...)
	if w.segment.dropped() {
		return nil
	}
	links := w.linkerAt(dom.BaseURL)
	html := links.node(dom.HTML, "")
	overrides := []object{}
	for address, rules := range dom.EditedSheets {
		inSheet := w.linkerAt(address)
		file, err := w.segment.blob([]byte(inSheet.css(rules)), "")
		if err != nil {
			return err
		}
		overrides = append(overrides, object{"url": links.url(address), "file": file})
		links.found = append(links.found, inSheet.found...)
	}
	if err := w.carry(tab, links.found); err != nil {
		return err
	}
	history := w.segment.historyOf(s.Frame)
	snapshot := object{
		"callId": s.Action, "phase": s.Phase, "pageId": pageID(tab), "frameId": s.Frame, "isMainFrame": s.Main,
		"frameUrl": w.masker.URL(dom.URL), "doctype": dom.Doctype, "viewport": object{"width": dom.Width, "height": dom.Height},
		"timestamp": at, "wallTime": at, "collectionTime": 0, "resourceOverrides": overrides,
		"html": history.shorten(html),
	}
	events := []object{{"type": "frame-snapshot", "snapshot": snapshot}}
	if running := w.running[s.Action]; running != nil && s.Phase == "before" && running.Op.Is(protocol.Presses) {
		// Without this the viewer would mark the click on the page that it led to.
		again := maps.Clone(snapshot)
		again["phase"], again["html"] = "action", history.repeat()
		events = append(events, object{"type": "frame-snapshot", "snapshot": again})
	}
	return w.segment.write(eventsFile, events...)
}

// node masks a node of a snapshot in place.
func (l *linker) node(node any, parent string) any {
	if text, ok := node.(string); ok {
		if strings.EqualFold(parent, "style") {
			return l.css(text)
		}
		return l.masker.Text(text)
	}
	name, attributes, children := splitElement(node)
	if value, _ := attributes["value"].(string); attributes["type"] == "hidden" && mask.IsSecret(fmt.Sprint(attributes["name"]), value) {
		attributes["value"] = mask.Hidden
	}
	for attribute, value := range attributes {
		text, _ := value.(string)
		attributes[attribute] = l.attribute(name, attribute, text)
	}
	for i, child := range children {
		children[i] = l.node(child, name)
	}
	return node
}

func (l *linker) attribute(element, name, value string) string {
	switch name {
	case "class", "id", "type", "rel":
		// Styles depend on these, and a password may well be "password".
		return value
	case "style":
		return l.masker.Search(l.css(value))
	case "__playwright_style_sheet_":
		return l.css(value)
	case "href", "action", "formaction":
		if element == "A" || element == "BASE" || name != "href" {
			return l.masker.URL(value)
		}
		return l.url(value)
	case "src", "xlink:href", "poster", "background", "__playwright_current_src__":
		if element == "IFRAME" || element == "FRAME" {
			return value
		}
		return l.url(value)
	}
	return l.masker.Text(value)
}

// splitElement gives zero values for anything but [name, attributes, children...].
func splitElement(node any) (name string, attributes object, children []any) {
	element, _ := node.([]any)
	if len(element) < 2 {
		return "", nil, nil
	}
	name, _ = element[0].(string)
	attributes, _ = element[1].(object)
	return name, attributes, element[2:]
}
