package port_test

import (
	"testing"

	"backport/internal/note"
	"backport/internal/port"
)

func TestManifestsMergeByName(t *testing.T) {
	module := func(lines string) story {
		return story{"go.mod": " module example.invalid/shop\n\n require (\nU\texample.invalid/bag v1.0.0\n" + lines + "U\texample.invalid/till v1.0.0\n )\n"}
	}
	const raised = "<\texample.invalid/cart v1.9.0\n>\texample.invalid/cart v1.10.0\n"
	runStories(t, []storyCase{
		{"an older version is raised", module(raised + "x\texample.invalid/cart v1.2.0 // indirect\n=\texample.invalid/cart v1.10.0 // indirect\n"),
			verdict{look: note.List, says: "the target had v1.2.0", at: "cart"}},
		{"so is a candidate for it", module(raised + "x\texample.invalid/cart v1.10.0-rc.2\n=\texample.invalid/cart v1.10.0\n"),
			verdict{look: note.List, says: "the target had v1.10.0-rc.2", at: "cart"}},
		{"a patch release is no reason to leave a series", module("<\texample.invalid/cart v1.9.2\n>\texample.invalid/cart v1.9.3\nT\texample.invalid/cart v1.4.2\n"), verdict{rejects: 1}},
		{"a newer one stays", module(raised + "T\texample.invalid/cart v1.11.0\n"), verdict{look: note.List, says: "the target had v1.11.0", at: "cart"}},
		{"none is added", module(raised), verdict{look: note.List, says: "does not list example.invalid/cart"}},
		{"npm", story{"package.json": " {\n   \"dependencies\": {\n<    \"cart\": \"^1.9.0\",\n>    \"cart\": \"^1.10.0\",\nx    \"cart\": \"~1.8.0\"\n=    \"cart\": \"~1.10.0\"\nU    \"till\": \"2.0.0\"\n   }\n }\n"},
			verdict{look: note.List, says: "the target had 1.8.0", at: "cart"}},
		{"cargo", story{"Cargo.toml": " [dependencies]\n<cart = \"1.9\"\n>cart = \"1.10\"\nxcart = { version = \"1.8\", optional = true }\n=cart = { version = \"1.10\", optional = true }\n"},
			verdict{look: note.List, says: "the target had 1.8", at: "cart"}},
		{"maven", story{"pom.xml": " <project>\n   <dependency>\n      <artifactId>cart</artifactId>\n<     <version>1.9</version>\n>     <version>1.10</version>\nx     <version>1.8</version>\n=     <version>1.10</version>\n   </dependency>\n </project>\n"},
			verdict{look: note.List, says: "the target had 1.8", at: "version"}},
	})
}

func TestALockFileInConflictNamesItsCommand(t *testing.T) {
	plan := must(port.Port(story{"go.sum": " example.invalid/bag v1.0.0 h1:aaa=\n<example.invalid/cart v1.9.0 h1:bbb=\n>example.invalid/cart v1.10.0 h1:ccc=\nTexample.invalid/cart v1.2.0 h1:ddd=\n"}.request(true)))
	if r := plan.Results[0]; r.Outcome != port.Dropped || len(r.Warnings) != 1 || r.Warnings[0].Text != "regenerate go.sum with: go mod tidy" || plan.Changes != nil {
		t.Errorf("got %+v", plan)
	}
}
