package rules

import (
	"bytes"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A place is a key of the index'th table of a name. The key "" is the table's
// header, and the table "" is the top of the file.
type place struct {
	table string
	index int
	key   string
}

// locate returns the line of each table and key of a valid TOML document.
func locate(data []byte) map[place]int {
	lines, counts := map[place]int{}, map[string]int{}
	line, counted := 1, 0
	note := func(at place, node *unstable.Node) {
		offset := max(int(node.Raw.Offset), counted)
		line, counted = line+bytes.Count(data[counted:offset], []byte("\n")), offset
		if lines[at] == 0 {
			lines[at] = line
		}
	}
	open := func(table string, node *unstable.Node) place {
		at := place{table: table, index: counts[table]}
		counts[table]++
		note(place{key: table}, node)
		note(at, node)
		return at
	}
	inline := func(table string, node *unstable.Node) {
		if node.Kind == unstable.InlineTable {
			open(table, node)
		}
	}
	var parser unstable.Parser
	var current place
	for parser.Reset(data); parser.NextExpression(); {
		expression := parser.Expression()
		keys := expression.Key()
		keys.Next()
		key := keys.Node()
		name := string(key.Data)
		switch {
		case expression.Kind == unstable.KeyValue:
			note(place{current.table, current.index, name}, key)
			if value := expression.Value(); current.table == "" {
				inline(name, value)
				for items := value.Children(); items.Next(); {
					inline(name, items.Node())
				}
			}
		case keys.Next() && counts[name] > 0: // a sub-table, such as [rewrite.where]
			current = place{table: name, index: counts[name] - 1}
			note(place{name, current.index, string(keys.Node().Data)}, key)
		default:
			current = open(name, key)
		}
	}
	return lines
}

// locateHeaders is a quick locate for built-in files, which need only the lines
// of their tables and write each as [[name]] on a line of its own.
func locateHeaders(data []byte) map[place]int {
	lines, counts := map[place]int{}, map[string]int{}
	number := 0
	for line := range bytes.Lines(data) {
		if number++; bytes.HasPrefix(line, []byte("[[")) {
			table := string(bytes.Trim(line, "[]\n"))
			lines[place{table: table, index: counts[table]}] = number
			counts[table]++
		}
	}
	return lines
}
