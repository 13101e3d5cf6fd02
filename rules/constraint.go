package rules

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// Constraints narrow what holes take. Each maps a hole's name to a regular
// expression for the hole's whole text.
type Constraints struct {
	Where    map[string]string // must match
	WhereNot map[string]string // must not match

	compiled []constraint
}

type constraint struct {
	key, hole string
	want      bool
	words     []string // if the expression is only a choice of words, which needs no compiling
	regexp    func() (*regexp.Regexp, error)
}

// bind readies the constraints. Expressions are compiled on first use.
func (c *Constraints) bind() {
	c.compiled = nil
	add := func(key string, expressions map[string]string) {
		for name, expression := range expressions {
			c.compiled = append(c.compiled, constraint{key, name, key == "where", choices(expression), sync.OnceValues(func() (*regexp.Regexp, error) {
				// Alone first: wrapping would make "a)(b" valid.
				if _, err := syntax.Parse(expression, syntax.Perl); err != nil {
					return nil, err
				}
				return regexp.Compile(`(?s)^(?:` + expression + `)$`)
			})})
		}
	}
	add("where", c.Where)
	add("where_not", c.WhereNot)
	slices.SortStableFunc(c.compiled, func(a, b constraint) int { return strings.Compare(a.hole, b.hole) })
}

func (c *Constraints) check(holes []hole) *keyError {
	for _, constraint := range c.compiled {
		if !binds(holes, constraint.hole) {
			return badKey(constraint.key, "%s names the hole %q, which the pattern does not bind", constraint.key, constraint.hole)
		}
		if _, err := constraint.regexp(); err != nil {
			return badKey(constraint.key, "%s.%s: %v", constraint.key, constraint.hole, err)
		}
	}
	return nil
}

func (c *Constraints) constrains(hole string) bool {
	return slices.ContainsFunc(c.compiled, func(c constraint) bool { return c.hole == hole })
}

func (c *Constraints) allow(hole, value string) bool {
	for _, constraint := range c.compiled {
		if constraint.hole != hole {
			continue
		}
		if constraint.words != nil {
			if slices.Contains(constraint.words, value) != constraint.want {
				return false
			}
		} else if expression, err := constraint.regexp(); err != nil || expression.MatchString(value) != constraint.want {
			return false
		}
	}
	return true
}
