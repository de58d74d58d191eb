// Package modeltest gives tests the real default models.
package modeltest

import (
	"sync"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/model"
)

var shared = sync.OnceValues(func() (*model.Set, error) {
	cache, err := model.DefaultCache()
	if err != nil {
		return nil, err
	}
	set, err := model.Open(model.Config{Cache: cache, Encoder: model.DefaultEmbedder})
	if err != nil {
		return nil, err
	}
	return set, set.Missing()
})

// Open returns the models in the user's cache. All tests of a package share them, so none may close them.
func Open(tb testing.TB) *model.Set {
	tb.Helper()
	set, err := shared()
	if err != nil {
		testenv.Missing(tb, err.Error())
	}
	return set
}
