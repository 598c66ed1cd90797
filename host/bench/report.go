package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// grouped rounds a figure, and puts commas between its thousands.
func grouped(figure float64) string { return english.Sprintf("%d", int(math.Round(figure))) }

// markdown is the report. The manual's gives each measure without its target.
func (r *Results) markdown(withTargets bool) string {
	setting := fmt.Sprintf("Measured on %s, with %s", r.Machine, r.Browser)
	if r.Viewport != "" {
		setting += " at " + r.Viewport
	}
	if len(r.Peers) > 0 {
		setting += ".\nThe peers are " + strings.Join(r.Peers, ", ")
	}
	parts := []string{setting + ".\n"}
	section := func(title, note string, figuresFrom int, rows [][]string) {
		if len(rows) > 1 {
			parts = append(parts, "### "+title+"\n\n"+note+table(rows, figuresFrom))
		}
	}
	section("Steps", "Milliseconds / tokens. A lead is the best peer's figure divided by Tabwire's.\n\n", 1, r.stepRows())
	changed := [][]string{{"Step", tabwireName}}
	for _, step := range r.Steps {
		if cost := step.Costs[tabwireName]; cost != nil && cost.ChangedPageMS > 0 {
			changed = append(changed, []string{step.Name, grouped(cost.ChangedPageMS)})
		}
	}
	section("Observing a page that has changed", "Milliseconds.\n\n", 1, changed)
	section("Steps on Firefox", "Tabwire's milliseconds in each browser, in rounds of their own.\n\n", 1, r.Firefox.rows())
	section("Whole jobs", "Calls / tokens / seconds.\n\n", 1, r.comparisonRows("Job", r.Jobs, func(c *Cost) string {
		return fmt.Sprintf("%d / %s / %.2f", c.Calls, grouped(tokensOf(c)), c.MS/1000)
	}))
	lists := [][]string{{"Server", "Tools", "Tokens"}}
	for _, list := range r.ToolLists {
		lists = append(lists, []string{list.Name, fmt.Sprint(list.Tools), grouped(float64(list.Tokens))})
	}
	section("Tool lists", "", 1, lists)
	overall := r.measureRows
	if withTargets {
		overall = r.targetRows
	}
	rows := overall()
	section("Overall", "", len(rows[0]), rows)
	return strings.Join(parts, "\n")
}

func (r *Results) targetRows() [][]string {
	rows := [][]string{{"Measure", "Target", "Result", "Verdict"}}
	for _, b := range r.bars() {
		rows = append(rows, []string{b.measure, b.target, b.result, map[bool]string{true: "met", false: "**missed**"}[b.met]})
	}
	return rows
}

// measureRows leave out the jobs and the tool lists, which have tables of their own.
func (r *Results) measureRows() [][]string {
	rows := [][]string{{"Measure", "Result"}}
	for _, b := range r.bars() {
		isJob := slices.ContainsFunc(r.Jobs, func(job Comparison) bool { return job.Name == b.measure })
		if !isJob && !strings.HasPrefix(b.measure, "Tool list") {
			rows = append(rows, []string{b.measure, b.result})
		}
	}
	return rows
}

func (r *Results) stepRows() [][]string {
	rows := r.comparisonRows("Step", r.Steps, func(c *Cost) string { return grouped(c.MS) + " / " + grouped(tokensOf(c)) })
	if r.Steps.contested() {
		rows[0] = append(rows[0], "Lead")
		for i, step := range r.Steps {
			rows[i+1] = append(rows[i+1], fmt.Sprintf("%.1f× / %.1f×", step.lead(timeOf), step.lead(tokensOf)))
		}
	}
	return rows
}

func (r *Results) comparisonRows(heading string, comparisons Comparisons, cell func(*Cost) string) [][]string {
	rows := [][]string{append([]string{heading}, r.Tools...)}
	for _, comparison := range comparisons {
		row := []string{comparison.Name}
		for _, name := range r.Tools {
			row = append(row, cell(comparison.Costs[name]))
		}
		rows = append(rows, row)
	}
	return rows
}

// table pads its columns, and aligns them to the right from figuresFrom on. The first row is the heading.
func table(rows [][]string, figuresFrom int) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for column, cell := range row {
			widths[column] = max(widths[column], utf8.RuneCountInString(cell))
		}
	}
	rule := make([]string, len(widths))
	for column, width := range widths {
		rule[column] = strings.Repeat("-", width)
		if column >= figuresFrom {
			rule[column] = rule[column][1:] + ":"
		}
	}
	var text strings.Builder
	for _, row := range slices.Insert(slices.Clone(rows), 1, rule) {
		for column, cell := range row {
			width := widths[column]
			if column < figuresFrom {
				width = -width
			}
			fmt.Fprintf(&text, "| %*s ", width, cell)
		}
		text.WriteString("|\n")
	}
	return text.String()
}
