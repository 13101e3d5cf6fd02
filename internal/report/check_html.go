package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"path"
	"strings"

	"backport/internal/conform"
)

var (
	//go:embed check.css
	pageStyle string
	//go:embed check.js
	pageScript string
)

// maxPageRows bounds what a page shows of one side of a change.
const maxPageRows = 2000

// A page is HTML in the making. It does without html/template, which would
// slow every command's start.
type page struct{ bytes.Buffer }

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
	p := &page{}
	answer, detail := c.verdict()
	hash := sha256.Sum256([]byte(pageScript))
	p.add(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<title>%s: %s</title>
`, base64.StdEncoding.EncodeToString(hash[:]), answer, cmp.Or(strings.Join(c.titles(), "; "), "backport check"))
	p.WriteString("<style>\n" + pageStyle + "</style>\n")
	class := "bad"
	if c.Conforms() {
		class = "good"
	}
	p.add(`<header class="%s"><h1>%s</h1><p>%s</p>`, class, answer, detail)
	for _, title := range c.titles() {
		p.add(`<p class="title">Original: <b>%s</b></p>`, title)
	}
	if !c.PlacementChecked {
		p.add(`<p class="title">%s</p>`, unplaced)
	}
	p.add(`</header>
<nav><button id="next">Next <kbd>n</kbd></button><button id="previous">Previous <kbd>p</kbd></button>` +
		`<button id="unfold">Explained <kbd>e</kbd></button><span id="position" aria-live="polite"></span>` +
		`<button id="theme">Light or dark <kbd>t</kbd></button></nav>
<main>
`)
	for _, item := range c.Findings {
		p.add(`<section class="finding stop" tabindex="-1"><h2>`)
		p.heading(item)
		p.add("</h2>")
		p.code(item)
		p.add("</section>\n")
	}
	caveats, rest := c.caveats()
	if len(caveats) > 0 {
		p.add("<h3>Explained, and worth knowing</h3>\n")
		p.folded(caveats, "caveat stop")
	}
	if len(rest) > 0 {
		p.add(`<details id="explained"><summary>Explained: %s</summary>`, tally(rest))
		p.folded(rest, "routine")
		p.add("</details>\n")
	}
	p.WriteString("</main>\n<script>" + pageScript + "</script>\n</html>\n")
	return p.Bytes()
}

func (p *page) heading(item conform.Item) {
	dir, name := path.Split(item.Path)
	p.add(`<span class="kind">%s</span> <span class="path">%s<b>%s</b></span> <span class="why">%s</span>`,
		string(item.Kind), dir, location(name, item.Line), sentence(item))
}

// folded writes items whose code shows on a click.
func (p *page) folded(items []conform.Item, class string) {
	for _, item := range items {
		if len(sides(item)) == 0 {
			p.add(`<div class="bare %s" tabindex="-1">`, class)
			p.heading(item)
			p.add("</div>\n")
			continue
		}
		p.add(`<details class="%s" tabindex="-1"><summary>`, class)
		p.heading(item)
		p.add("</summary>")
		p.code(item)
		p.add("</details>\n")
	}
}

// code writes an item's two sides.
func (p *page) code(item conform.Item) {
	if len(item.Original)+len(item.Backport) == 0 {
		return
	}
	p.add(`<div class="sides">`)
	for _, s := range bothSides(item) {
		p.add(`<table><caption>%s</caption>`, s.title)
		rows, rest := shortened(s.rows, maxPageRows)
		for _, row := range rows {
			p.add(`<tr class="%s"><td class="number">`, map[string]string{"+": "added", "-": "removed", " ": "same"}[row.Sign])
			if row.Line > 0 {
				p.add("%d", row.Line)
			}
			p.add(`<td class="sign">%s<td>`, row.Sign)
			for i, piece := range pieces(row) {
				p.add([]string{"%s", "<mark>%s</mark>"}[i%2], piece)
			}
			p.add("\n")
		}
		if rest != "" || len(rows) == 0 {
			p.add(`<tr class="same"><td class="number"><td class="sign"><td>%s`, cmp.Or(rest, "(nothing)"))
		}
		p.add("</table>")
	}
	p.add("</div>")
}
