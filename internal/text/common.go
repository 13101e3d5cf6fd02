package text

import (
	"cmp"
	"iter"
)

// Common yields the elements that two sorted slices share, each as often as
// both have it.
func Common[T cmp.Ordered](a, b []T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for len(a) > 0 && len(b) > 0 {
			switch {
			case a[0] < b[0]:
				a = a[1:]
			case a[0] > b[0]:
				b = b[1:]
			case yield(a[0]):
				a, b = a[1:], b[1:]
			default:
				return
			}
		}
	}
}
