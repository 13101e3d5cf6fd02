package rules

import "testing"

func TestBuiltinExamples(t *testing.T) {
	for _, target := range Targets() {
		set, err := Load(target)
		if err != nil {
			t.Fatal(err)
		}
		for _, failure := range set.Test() {
			t.Errorf("%s: %v", target, failure)
		}
	}
}
