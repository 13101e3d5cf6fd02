package rules_test

import (
	"fmt"
	"log"

	"backport/rules"
)

func ExampleSet_Destinations() {
	set, err := rules.Load("8u")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Destinations("src/hotspot/cpu/x86/frame_x86.cpp")[0].Paths)
	// Output: [hotspot/src/cpu/x86/vm/frame_x86.cpp]
}

func ExampleSet_Rewrite() {
	set, err := rules.Load("none", rules.Source{Name: "stable.toml", Data: []byte(`
[[rewrite]]
name = "copy-order"
match = "copy(:[to:arg], :[from:arg])"
replace = "copy(:[from], :[to])"
`)})
	if err != nil {
		log.Fatal(err)
	}
	out := set.Rewrite(rules.Input{
		Path:  "pool.c",
		Text:  "copy(old, spare);\ncopy(slot(i, j), item);\n",
		Added: []rules.Span{{Start: 1, End: 2}},
	})
	fmt.Print(out.Text)
	// Output:
	// copy(old, spare);
	// copy(item, slot(i, j));
}

func ExampleFormat() {
	data, err := rules.Format("stable", &rules.Move{
		Common: rules.Common{Name: "library", Comment: "Seen in 12 backports."},
		From:   "src/:[rest]",
		To:     []string{"lib/:[rest]"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(data))
	// Output:
	// format = 1
	// target = "stable"
	//
	// # Seen in 12 backports.
	// [[move]]
	// name = "library"
	// from = "src/:[rest]"
	// to = ["lib/:[rest]"]
}
