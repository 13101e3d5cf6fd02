package workflow

import (
	"fmt"
	"path"
	"strings"

	"backport/internal/port"
	"backport/internal/tree"
	"backport/rules"
)

// Rules returns the rule set that a port to the tree would use.
func Rules(options Options) (*rules.Set, error) {
	t, err := openTarget(options)
	if err != nil {
		return nil, err
	}
	defer t.close()
	return t.rules, nil
}

// loadRules loads the built-in rules, then the tree's own, then the user's.
// If there are only the first, it takes builtin, unless that is nil.
func (t *target) loadRules(builtin *rules.Set) error {
	sources, err := projectRules(t.tree)
	if err != nil {
		return err
	}
	given, err := readRuleFiles(t.RuleFiles)
	if err != nil {
		return err
	}
	if sources = append(sources, given...); len(sources) == 0 && builtin != nil {
		t.rules = builtin
		return nil
	}
	name := t.Target
	if name == "" {
		if name, err = rules.Detect(tree.Lenient{Tree: t.tree}, sources...); err != nil {
			return err
		}
		t.detected = name != ""
	}
	t.rules, err = rules.Load(name, sources...)
	return err
}

func readRuleFiles(names []string) (sources []rules.Source, err error) {
	for _, name := range names {
		data, err := readSettings(name)
		if err != nil {
			return nil, err
		} else if len(data) == 0 { // as a failed download or a failed "rules learn >" leaves it
			return nil, fmt.Errorf("%s: the rule file is empty", name)
		}
		sources = append(sources, rules.Source{Name: name, Data: data})
	}
	return sources, nil
}

// projectRules reads a tree's own rule files, in the order of their names.
func projectRules(files tree.Tree) ([]rules.Source, error) {
	names, err := files.List(port.RulesDir)
	if err != nil {
		return nil, err
	}
	var sources []rules.Source
	for _, name := range names {
		if !strings.EqualFold(path.Ext(name), ".toml") {
			continue
		}
		file, err := files.Read(name)
		if err != nil {
			return nil, err
		}
		if file != nil {
			sources = append(sources, rules.Source{Name: name, Data: []byte(file.Data)})
		}
	}
	return sources, nil
}
