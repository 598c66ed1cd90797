package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/records"
)

// teaAndCoffee are "Tea 0", "Coffee 1", "Tea 2" and so on.
func teaAndCoffee(count int) []records.Record {
	past := make([]records.Record, count)
	for n := range past {
		past[n].Title = fmt.Sprint([]string{"Tea ", "Coffee "}[n%2], n)
	}
	return past
}

func TestThePlaceAndTheSearchAreKept(t *testing.T) {
	home := homeWithPast(t, teaAndCoffee(180)...)
	p := watch(t, signInLink(t, home), 1000, 600)
	row := func(n int) string { return "#past-" + pastID(n) }
	p.press("/", "t", "e", "a")
	p.Await(element(row(1)) + " === null")
	p.Eval(element("#older") + ".click()")
	p.awaitLoaded(row(140))
	p.Eval(element(row(140)) + `.scrollIntoView({block: "center"})`)
	scroll := p.Eval("scrollY")
	wantPlace := func(focus string) {
		t.Helper()
		p.awaitFocus(focus)
		p.Want(`[location.search, search.value, scrollY]`, []any{"?q=tea&page=2", "tea", scroll})
	}

	p.click(row(140) + " button")
	p.click("#confirm-yes")
	wantPlace("Tea 142")
	p.Want(`[`+element(row(140))+`, toast.textContent]`, []any{nil, "Deleted"})

	for _, goBack := range []func(){
		func() { p.press("u") }, func() { p.click("#back") }, func() { p.Eval("history.back()") },
	} {
		p.click(row(142))
		p.awaitLoaded("#facts")
		goBack()
		wantPlace("Tea 142")
	}

	p.press("Enter")
	p.awaitLoaded("#facts")
	p.click("#heading button")
	p.click("#confirm-yes")
	wantPlace("Tea 144")
	p.Want(`[`+element(row(142))+`, toast.textContent]`, []any{nil, "Deleted"})

	agent := home.Dial(t)
	id := openSession(agent, args{"url": harness.Serve(t, harness.Pages{"/": "<title>Tea now</title>"}).URL("/")})
	p.AwaitText("#open", "Tea now")
	p.Eval("scrollTo(0, 120)")
	p.click("#close-" + id)
	p.click("#confirm-yes")
	p.AwaitText("#toast", "Closed")
	p.Want(`[location.search, search.value, scrollY, document.activeElement.className, `+element("#open")+`]`,
		[]any{"?q=tea&page=2", "tea", 120, "name", nil})
	agent.Try("browser.press", args{"key": "a"}).Refused("session_closed").Lacks("unknown")
}

func TestTheListByKeyboardAlone(t *testing.T) {
	p := watch(t, signInLink(t, homeWithPast(t, teaAndCoffee(60)...)), 1000, 600)
	p.Want(`[...document.querySelectorAll("kbd")].filter((key) => key.checkVisibility()).map((key) => key.textContent)`,
		[]string{"/", "j", "k", "Enter", "Esc"})

	p.press("/", "c", "o", "f", "f", "ArrowDown")
	p.awaitFocus("Coffee 1")
	p.press("ArrowDown")
	p.awaitFocus("Coffee 3")

	// The first Escape keeps the search, and the second clears it.
	p.press("/", "Escape", "j")
	p.awaitFocus("Coffee 1")
	p.Want("search.value", "coff")
	p.press("Escape")
	p.AwaitText(".name", "Tea 0")
	p.Want("[search.value, location.search]", []string{"", ""})

	p.Eval("scrollBy(0, " + box("#past-"+pastID(30)) + ".top - 5)")
	p.press("j")
	p.awaitFocus("Tea 30")
	p.press(strings.Split(strings.Repeat("j", 19), "")...)
	p.awaitFocus("Coffee 49")
	p.press("j")
	p.awaitFocus("Tea 50")
	p.press("Enter")
	p.awaitLoaded("#facts")
	p.Want(element("#keys")+".innerText", "u back")
	p.press("u")
	p.awaitFocus("Tea 50")
	p.press("k")
	p.awaitFocus("Coffee 49")
}

func TestAwkwardRecordsFit(t *testing.T) {
	long := strings.Repeat("Wide title ", 15) + strings.Repeat("W", 135)
	crowded := records.Record{Title: long, URL: "https://shop.test/" + strings.Repeat("a", 300)}
	for n := range records.MaxRefusals {
		crowded.Refused = append(crowded.Refused, records.Refusal{Time: time.Now(), Address: fmt.Sprintf("ad%d.test:443", n), Reason: "denied"})
	}
	home := homeWithPast(t, crowded,
		records.Record{Title: " \u200b\u2800\u3164 ", URL: "https://shop.test/cart"}, records.Record{URL: "about:blank"})
	const fitsAcross = "document.documentElement.scrollWidth <= innerWidth"
	for _, width := range []int{400, 1280} {
		p := watch(t, signInLink(t, home), width, 800)
		p.Want(`[...document.querySelectorAll(".name")].map((name) => name.textContent)`, []string{long, "shop.test/cart", "Blank page"})
		p.Want("["+fitsAcross+", "+box(".name")+".height < 30, "+element(".name")+".title]", []any{true, true, long + "\n" + crowded.URL})

		p.click(".item")
		p.awaitLoaded("#facts")
		p.Want("["+fitsAcross+", "+box("h1")+".height < 70, "+element("h1")+".title]", []any{true, true, long})
		p.Want(box("#actions")+".bottom <= Math.min(innerHeight, "+box("#refused")+".top)", true)
		p.click(`a[href="#refused"]`)
		p.Await(box("#refused li") + ".bottom < innerHeight")
		p.Want(`document.querySelectorAll("#refused li").length`, records.MaxRefusals)
	}
}

func TestAFailedDeleteSaysWhy(t *testing.T) {
	home := homeWithPast(t, teaAndCoffee(1)...)
	p := visit(t, shared(t), signInLink(t, home))
	p.press("j", "Tab", "Enter")
	home.KillService()
	p.press("Tab", "Enter")
	p.AwaitText("#confirm-failure", "may not have been done")
	p.Want(`[toast.hidden, `+element(".name")+`.textContent]`, []any{true, "Tea 0"})
}
