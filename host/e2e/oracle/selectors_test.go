package oracle

import (
	"fmt"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

const selectorPage = `<title>Log in</title>
<h2 id=title>Sign <em id=em>up</em> today</h2>
<button id=login>Log   in</button> <input id=submit type=submit value="Log in now">
<button id=hidden hidden>Log in</button>
<div id=own>Own<span id=kid>kid</span><script>"Secret words"</script></div>
<p id=quote>Don't say "a >> b"</p>
<ul id=list><li id=one data-testid=card>Tea <a id=buy1 href=#>Buy</a><li id=two>Coffee <a id=buy2 href=#>Buy</a></ul>
<label>Password * <input id=first type=password value=hunter2></label>
<label for=again>Confirm password</label><input id=again type=password>
<input id=ticked type=checkbox checked aria-label=Agree><input id=unticked type=checkbox aria-label=Spam disabled>
<button id=muted aria-hidden=true>Muted</button>
<div id=host><template shadowrootmode=open><b id=inner>Shadow <i id=deep>deep</i></b></template></div>`

// sharedGrammar holds the selectors that Playwright has too, with the ids that they pick.
var sharedGrammar = map[string]string{
	`text=log in`:                            "login submit hidden",
	`text=sign up`:                           "title",
	`text="Log in"`:                          "login hidden",
	`'Log in'`:                               "login hidden",
	`text="log in"`:                          "",
	`"Own"`:                                  "own",
	`"Ownkid"`:                               "",
	`text=ownkid`:                            "own",
	`text=secret words`:                      "",
	`text=/^UP$/i`:                           "em",
	`text=Don't >> ..`:                       "body",
	`text="Don't say \"a >> b\""`:            "quote",
	`Buy`:                                    "",
	`#host > b i`:                            "deep",
	`div:has(i)`:                             "host",
	`text=shadow deep`:                       "inner",
	`//i`:                                    "",
	`:has-text("coffee")`:                    "html body list two",
	`li:has-text("tea") a, h2`:               "title buy1",
	`li:not(:has-text("tea"))`:               "two",
	`li:has(+ li)`:                           "one",
	`li:has(:text-is("Buy")) ~ li`:           "two",
	`a:text-matches("^b", "i")`:              "buy1 buy2",
	`button:visible`:                         "login muted",
	`:nth-match(a, 2)`:                       "buy2",
	`#list >> ul a`:                          "",
	`#list >> > li`:                          "one two",
	`#two >> //a >> ..`:                      "two",
	`a >> nth=-1`:                            "buy2",
	`a >> nth=2`:                             "",
	`button >> visible=false`:                "hidden",
	`*css=li >> text=coffee`:                 "two",
	`data-testid=card`:                       "one",
	`id=kid`:                                 "kid",
	`role=button[name="Log in"]`:             "login",
	`role=button[name="log in"]`:             "",
	`role=button[name="log in"i]`:            "login",
	`role=button[name*="Log"]`:               "login submit",
	`role=button[name=/now$/]`:               "submit",
	`role=button[include-hidden]`:            "login submit hidden muted",
	`role=checkbox[checked]`:                 "ticked",
	`role=checkbox[checked=false][disabled]`: "unticked",
	`role=heading[level=2]`:                  "title",
}

func TestSelectors(t *testing.T) {
	tab, p := openProbed(t, selectorPage)
	picks := func(cases map[string]string) {
		for selector, want := range cases {
			if got := p.text("idsOfMatches", selector); got != want {
				t.Errorf("%s picks %q, want %q", selector, got, want)
			}
		}
	}
	picks(sharedGrammar)
	picks(map[string]string{
		`data-testid="card"`:       "one",
		`label=password`:           "first",
		`label=pass`:               "first again",
		`label="Confirm password"`: "again",
		`label=/^agree/i`:          "ticked",
		`label=hunter2`:            "",
	})

	asked := question{URL: fmt.Sprint(tab.Eval("location.href"))}
	for selector := range sharedGrammar {
		asked.Selectors = append(asked.Selectors, selector)
	}
	same, _ := attachPlaywright(t, harness.Shared(t, harness.Options{})).ask(t, asked).compareSelectors(p)
	same.require(t, "selectors that pick as in Playwright", 100, len(sharedGrammar))

	for selector, remedy := range map[string]string{
		`a:contains("x")`:       `use :has-text("…")`,
		`a:has-text(Buy)`:       "put the text in quotes",
		`nosuch >> a:bogus`:     "this is not CSS",
		`Save 50% now`:          "text=",
		`a[href`:                "add the missing ]",
		`a >`:                   "put a selector after >",
		`a >> `:                 "both sides of >>",
		`nth=0`:                 "filters earlier matches",
		`nosuch >> xpath=//a[`:  "not an XPath",
		`text=/(/`:              "not a regular expression",
		`role=buton`:            "name an ARIA role",
		`role=button[label=Go]`: "a role's attributes are name",
		`placeholder=Search`:    `[placeholder="Search"]`,
	} {
		if got := p.text("idsOfMatches", selector); !strings.HasPrefix(got, "invalid_params") || !strings.Contains(got, remedy) {
			t.Errorf("%s gives %q, want a refusal with %q", selector, got, remedy)
		}
	}
}

func TestSelectorsReachClosedRootsAndFrames(t *testing.T) {
	tab := harness.Shared(t, harness.Options{}).OpenHTML(t, `<script>clicks = []</script>
		<x-box><template shadowrootmode=closed><button onclick="clicks.push('closed')"><slot></slot></button></template>Go</x-box>
		<iframe srcdoc="<button onclick='parent.clicks.push(`+"`framed`"+`)'>Go</button>"></iframe>`)
	tab.Act(harness.Click(`role=button[name="Go"]`), harness.Click("iframe >> internal:control=enter-frame >> text=Go"))
	tab.Want("clicks", []string{"closed", "framed"})
}

func TestElementsWithText(t *testing.T) {
	_, p := openProbed(t, `<div>Press <button id=save>Save</button></div> <button id=all>Save all</button>
		<button hidden>Cancel</button> <p style="opacity:0">Cancel</p> <p>Do not <span hidden>cancel</span></p>
		<p id=split><b>Gr</b>and <span hidden>sub</span> <i>total</i></p>
		<table><tr id=row><td>Invoice</td><td>1002</td></table>
		<x-tag id=tag><template shadowrootmode=closed>Price: $<slot></slot></template>40</x-tag>`)
	for text, want := range map[string]string{
		"save": "save all", "save all": "all", "Cancel": "", "grand  TOTAL": "split", "Invoice 1002": "row", "price: $40": "tag",
	} {
		if got := p.text("idsWithText", text); got != want {
			t.Errorf("%q is in %q, want %q", text, got, want)
		}
	}
}

func TestLastingSelectors(t *testing.T) {
	_, p := openProbed(t, `<button id=a class=x>Pay "now"</button>
		<button id=b data-testid=close></button> <input id=c name=coupon>
		<table>
			<tr><td>1<td>Item 1<td><button id=d>Delete</button>
			<tr><td>2<td>Item 10<td><button>Delete</button>
		</table>
		<div><div><h3>Kettle</h3><p><button id=e>Add</button></div><div><h3>Teapot</h3><p><button>Add</button></div></div>
		<fieldset><legend>Billing</legend><label>City <input id=f></label></fieldset>
		<fieldset><legend>Shipping</legend><label>City <input></label></fieldset>
		<span id=g onclick="">More</span>
		<div><button>Twin</button><button class=h>Twin</button></div>`)
	for element, want := range map[string]string{
		"#a": `role=button[name="Pay \"now\""]`,
		"#b": `data-testid="close"`,
		"#c": `input[name="coupon"]`,
		"#d": `tr:has(:text-is("Item 1")) >> role=button[name="Delete"]`,
		"#e": `div:has(> :text-is("Kettle")) >> role=button[name="Add"]`,
		"#f": `role=group[name="Billing"] >> role=textbox[name="City"]`,
		"#g": `text="More"`,
		".h": `role=button[name="Twin"] >> nth=1`,
	} {
		if got := p.text("lastingSelector", element); got != want {
			t.Errorf("%s gets %s, want %s", element, got, want)
		}
	}
}
