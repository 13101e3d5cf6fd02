package rules

import (
	"os"
	"regexp"
	"testing"
)

func TestReferenceExamples(t *testing.T) {
	page, err := os.ReadFile("../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the reference has no rule files")
	}
	for _, block := range blocks {
		for _, failure := range load(t, "", block[1]).Test() {
			t.Error(failure)
		}
	}
}
