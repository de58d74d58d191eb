package memory_test

import (
	"context"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/platform/memory"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

func TestACacheEvictsByCountAndBySize(t *testing.T) {
	c := memory.NewCache[rune, bool](3, 10)
	for _, step := range []struct {
		key  rune
		size int
		want string
	}{{'a', 4, "a"}, {'b', 4, "ab"}, {'b', 5, "ab"}, {'c', 1, "abc"}, {'d', 0, "bcd"}, {'e', 9, "cde"}, {'f', 99, "f"}, {'a', 1, "a"}} {
		c.Add(step.key, true, step.size)
		var held []rune
		for _, key := range "abcdef" {
			if _, ok := c.Get(key); ok {
				held = append(held, key)
			}
		}
		if string(held) != step.want {
			t.Fatalf("after %c of size %d it holds %q, want %q", step.key, step.size, string(held), step.want)
		}
	}
}

func TestWorkThatIsLargerThanItsRoomRunsAlone(t *testing.T) {
	room := memory.NewRoom(10)
	leave, err := room.Enter(t.Context(), 99)
	testenv.Must(t, err)
	soon, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := room.Enter(soon, 1); err == nil {
		t.Error("other work came in beside it")
	}
	leave()
	_, err = room.Enter(t.Context(), 10)
	testenv.Must(t, err)
}
