package jtreg

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/text"
	"backport/rules"
)

// correctKeys removes the added keys that the suite does not list, for which
// jtreg would refuse the test.
func (p *ported) correctKeys() {
	for _, t := range p.tags {
		for _, key := range t.words {
			if t.name == "@key" && p.change.IsAdded(key.line) && !slices.Contains(p.keys, key.text) {
				p.replaceWord(key.line, key.text, nil, fmt.Sprintf("%s does not list the key %s", path.Join(p.root, "TEST.ROOT"), key.text), true)
			}
		}
	}
}

// A requirement is a property that an @requires tag asks about.
type requirement struct {
	line     int
	property string
	alone    bool // the tag asks about nothing else, on one line
}

// builtIn holds the properties that jtreg itself defines. It also has those that
// start with "os." and "vm.opt.".
const builtIn = "jdk.version jdk.version.major vm.flavor vm.bits vm.gc vm.compMode true false null"

var property = text.Pattern(`"[^"]*"|[A-Za-z_][\w.]*|\d\w*`)

// unknownRequirements returns the properties on added lines that neither jtreg
// nor the suite defines. jtreg refuses a test that has one.
func (p *ported) unknownRequirements() (unknown []requirement) {
	known := slices.Concat(strings.Fields(builtIn), strings.Fields(p.settings["requires.properties"]))
	for _, t := range p.tags {
		if t.name != "@requires" || len(t.words) == 0 || !p.change.IsAdded(t.line) {
			continue
		}
		var condition string
		for _, w := range t.words {
			condition += w.text + " "
		}
		for _, name := range property().FindAllString(condition, -1) {
			isOption := strings.HasPrefix(name, "vm.opt.") && !strings.HasPrefix(name, "vm.opt.final.")
			if name[0] > '9' && !slices.Contains(known, name) && !strings.HasPrefix(name, "os.") && !isOption {
				alone := !strings.ContainsAny(condition, "&|") && t.words[len(t.words)-1].line == t.line
				unknown = append(unknown, requirement{t.line, name, alone})
			}
		}
	}
	return unknown
}

// correctRequirements removes the tags that ask only about an unknown property.
func (p *ported) correctRequirements() {
	for _, r := range p.unknownRequirements() {
		if line := p.file.Lines[r.line]; r.alone && !strings.Contains(line, "/*") && !strings.Contains(line, "*/") {
			why := fmt.Sprintf("%s does not list the property %s, so the test now runs without the condition", path.Join(p.root, "TEST.ROOT"), r.property)
			p.replace(r.line, "", why, true)
			p.fixes[r.line].Notes[0].Rule = rules.RemoveRequires
		}
	}
}
