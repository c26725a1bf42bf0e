package heed

import (
	"context"
	"errors"
	"testing"
)

func TestGivesUpOnlyOnceTheContextHasEnded(t *testing.T) {
	failure := errors.New("its own")
	if got, err := Do(t.Context(), func() (int, error) { return 7, failure }); got != 7 || !errors.Is(err, failure) {
		t.Errorf("got %d and %v", got, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Do(ctx, func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 7, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
