package report

import (
	"strings"
	"testing"
)

func TestStreamIsTheSameHoweverOutputIsCut(t *testing.T) {
	const output, want = "é€😀\r\n50%\r\x1b[2J\xff\n", "é€😀\n50%\n\\x1b[2J\\xff\n"
	for cut := range len(output) {
		var got strings.Builder
		stream := Stream(&got)
		for _, piece := range []string{output[:cut], output[cut:]} {
			if _, err := stream.Write([]byte(piece)); err != nil {
				t.Fatal(err)
			}
		}
		if got.String() != want {
			t.Errorf("cut at %d: got %q", cut, got.String())
		}
	}
}
