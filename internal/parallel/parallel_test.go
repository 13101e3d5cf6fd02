package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var numbers = []int{0, 1, 2, 3, 4, 5, 6, 7}

func TestResultsKeepTheirOrder(t *testing.T) {
	var reported []int
	got, err := Map(t.Context(), func(_ string, done, _ int) { reported = append(reported, done-1) }, "", numbers,
		func(n int) (int, error) { return n, nil })
	if err != nil || !slices.Equal(got, numbers) || !slices.Equal(reported, numbers) {
		t.Errorf("got %v, %v, with progress %v", got, err, reported)
	}
}

func TestTheFirstFailureWins(t *testing.T) {
	got, err := Map(t.Context(), nil, "", numbers, func(n int) (int, error) {
		if n >= 3 {
			return 0, fmt.Errorf("item %d", n)
		}
		return n, nil
	})
	if fmt.Sprint(err) != "item 3" || !slices.Equal(got, numbers[:3]) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestNoResultAfterAnInterruptCounts(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	got, err := Map(ctx, nil, "", numbers, func(n int) (int, error) {
		if n == 4 {
			interrupt()
		}
		return n, nil
	})
	if !errors.Is(err, context.Canceled) || len(got) > 4 || !slices.Equal(got, numbers[:len(got)]) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "broken job") {
			t.Errorf("recovered %q", cause)
		}
	}()
	_, _ = Map(t.Context(), nil, "", numbers, func(int) (int, error) { panic("broken job") })
}
