package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"path"
	"slices"
	"strings"

	"backport/internal/conform"
)

var (
	//go:embed check.css
	pageStyle string
	//go:embed check.js
	pageScript string
)

// A page is HTML in the making. It does without html/template, which would
// slow every command's start.
type page struct {
	bytes.Buffer
	ids map[string]bool // of the items so far
}

// add writes markup. Every string argument stays text.
func (p *page) add(markup string, args ...any) {
	for i, arg := range args {
		if words, ok := arg.(string); ok {
			args[i] = html.EscapeString(Escape(words))
		}
	}
	fmt.Fprintf(p, markup, args...)
}

// HTML returns the check as one page that loads nothing else.
func (c Check) HTML() []byte {
	p := &page{ids: map[string]bool{}}
	answer, _ := c.verdict()
	hash := sha256.Sum256([]byte(pageScript))
	p.add(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<title>%s: %s</title>
`, base64.StdEncoding.EncodeToString(hash[:]), answer, cmp.Or(strings.Join(c.titles(), "; "), "backport check"))
	p.WriteString("<style>\n" + pageStyle + "</style>\n")
	p.header(c)
	caveats, rest := c.caveats()
	findings, caveats := bySeverity(c.Findings), bySeverity(caveats)
	p.add(`<div class="columns">`)
	p.index(slices.Concat(findings, caveats))
	p.add("<main>\n")
	for _, item := range findings {
		p.item(item, "finding stop", !item.IsWholeFile)
	}
	if len(caveats) > 0 {
		p.add("<h2>Explained, and worth knowing</h2>\n")
	}
	for _, item := range caveats {
		p.item(item, "caveat stop", false)
	}
	p.add(`<p id="none" hidden>Nothing passes the filters. <button id="reset">Show all</button></p>`)
	if len(rest) > 0 {
		p.add(`<details id="explained"><summary>Explained: %s</summary>`, tally(rest))
		for _, item := range rest {
			p.item(item, "routine", false)
		}
		p.add("</details>\n")
	}
	p.WriteString("</main></div>\n<script>" + pageScript + "</script>\n</html>\n")
	return p.Bytes()
}

func (p *page) header(c Check) {
	answer, detail := c.verdict()
	p.add(`<header class="%s"><h1>%s</h1><p>%s</p>`, map[bool]string{true: "good", false: "bad"}[c.Conforms()], answer, detail)
	for _, name := range c.names() {
		p.add(`<p class="title">%s: <b>%s</b></p>`, name.role, name.title)
	}
	if !c.PlacementChecked {
		p.add(`<p class="title">%s</p>`, unplaced)
	}
	p.add("</header>\n<nav>")
	for _, button := range [][3]string{
		{"previous", "Previous", "p"}, {"next", "Next", "n"}, {"read", "Mark read", "r"},
		{"fold", "Fold all", "f"}, {"unfold", "Explained", "e"}, {"theme", "Theme", "t"},
	} {
		p.add(`<button id="%s">%s <kbd>%s</kbd></button>`, button[0], button[1], button[2])
	}
	p.add(`<span id="position" aria-live="polite"></span></nav>` + "\n")
}

// index writes the filters: each kind, and each file, with its count.
func (p *page) index(items []conform.Item) {
	if len(items) == 0 {
		return
	}
	var kinds []conform.Kind
	ofKind, inFile := map[conform.Kind]int{}, map[string]int{}
	for _, item := range items {
		if ofKind[item.Kind]++; ofKind[item.Kind] == 1 {
			kinds = append(kinds, item.Kind)
		}
		for _, name := range pathsOf(item) {
			inFile[name]++
		}
	}
	p.add(`<aside><details id="filters" open><summary>Filters and %s</summary><div class="kinds">`, count(len(inFile), "file"))
	for _, kind := range kinds {
		p.add(`<button class="kind %s" data-kind="%[1]s" aria-pressed="false">%[1]s %d</button>`, string(kind), ofKind[kind])
	}
	p.add(`</div><label><input type="checkbox" id="unread"> Only unread</label>` +
		`<input type="search" id="search" placeholder="Filter by path (/)" aria-label="Filter by path"><div id="files">`)
	dir := "."
	byDirectory := func(a, b string) int { return cmp.Or(cmp.Compare(path.Dir(a), path.Dir(b)), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(inFile), byDirectory) {
		if path.Dir(name) != dir {
			dir = path.Dir(name)
			p.add(`<p data-dir="%s" title="%[1]s"><bdi>%[1]s/</bdi></p>`, dir)
		}
		p.add(`<button data-path="%s" data-in="%s" aria-pressed="false"><span>%s</span><b>%d</b></button>`, name, dir, path.Base(name), inFile[name])
	}
	p.add("</div></details></aside>\n")
}

// pathsOf returns the files that an item is about.
func pathsOf(item conform.Item) (paths []string) {
	for _, place := range item.Places() {
		paths = append(paths, place.Path)
	}
	return slices.Compact(paths)
}

// idOf names an item by all that it shows, so that a link or a read mark holds for
// a later report just as long as the item is the same.
func (p *page) idOf(item conform.Item) string {
	content, _ := json.Marshal(item) // it has only strings and numbers
	sum := sha256.Sum256(content)
	id := fmt.Sprintf("%s-%x", item.Kind, sum[:6])
	for p.ids[id] {
		id += "-"
	}
	p.ids[id] = true
	return id
}

func (p *page) item(item conform.Item, class string, open bool) {
	id := p.idOf(item)
	paths := pathsOf(item)
	for i := range paths {
		paths[i] = html.EscapeString(Escape(paths[i]))
	}
	if len(sides(item))+len(item.Also)+len(item.Effects) == 0 {
		class += " bare"
	}
	p.add(`<details class="item %s" id="%s" data-kind="%s" `, class, id, string(item.Kind))
	p.WriteString(`data-paths="` + strings.Join(paths, "\n") + `"` + map[bool]string{true: " open"}[open] + "><summary>")
	if strings.Contains(class, "stop") {
		p.add(`<span class="tools"><a href="#%s" title="Link to this item">link</a><label><input type="checkbox"> read</label></span>`, id)
	}
	p.add(`<span class="kind %s">%[1]s</span> `, string(item.Kind))
	p.place(item)
	p.add(`<span class="why">%s</span></summary>`, sentence(item))
	for _, effect := range item.Effects {
		p.add(`<p class="effect">As a result, %s</p>`, effect)
	}
	p.code(item)
	if len(item.Also) > 0 {
		p.add(`<details class="also"><summary>Likewise in %s</summary>`, count(len(item.Also), "more place"))
		for _, other := range item.Also {
			p.add(`<div class="place">`)
			p.place(other)
			p.add("</div>")
			p.code(other)
		}
		p.add("</details>")
	}
	p.add("</details>\n")
}

func (p *page) place(item conform.Item) {
	dir, name := path.Split(item.Path)
	p.add(`<span class="path">%s<b>%s</b></span> `, dir, location(name, item.Line))
	if item.Function != "" {
		p.add(`<span class="function">in <code>%s</code></span> `, item.Function)
	}
}
