package packed

import (
	"strings"
	"testing"
)

func TestEachFormatComesBackWholeOrNotAtAll(t *testing.T) {
	want := strings.Repeat("+rye\n-wheat\n", 50)
	for _, f := range formats {
		data, err := f.Pack([]byte(want))
		if err != nil || Of(data) != f || TrimSuffix("x.patch"+strings.ToUpper(f.suffix)) != "x.patch" {
			t.Fatalf("%s: not known again: %v", f.suffix, err)
		}
		if got, err := Unpack("x", data); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", f.suffix, got, err)
		}
		for n := len(f.magic); n < len(data); n++ {
			// A cut that the library lets pass must leave all of the text, or none.
			if got, err := Unpack("x", data[:n]); err == nil && len(got) > 0 && string(got) != want {
				t.Errorf("%s: the first %d bytes give %d of the text", f.suffix, n, len(got))
			}
		}
	}
}
