package follow_test

import (
	"os"
	"reflect"
	"sync"
	"testing"

	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func follows[T any](r *follow.Rules) (modes []follow.Mode) {
	for mode := follow.All; mode <= follow.Nothing; mode++ {
		if r.Follows(follow.Place{Type: typeinfo.Of(reflect.TypeFor[T]()), Mode: mode}) {
			modes = append(modes, mode)
		}
	}
	return modes
}

func TestHowFarEachModeGoes(t *testing.T) {
	r, all := new(follow.Rules), []follow.Mode{follow.All, follow.Cloned, follow.Containers, follow.Tagged}
	check.Is(t, "a pointer", follows[*int](r), all[:2])
	check.Is(t, "an interface", follows[any](r), all[:2])
	check.Is(t, "plain slices", follows[[][]int](r), all[:3])
	check.Is(t, "a map of pointers", follows[map[int]*int](r), all)
	check.Is(t, "a file", follows[*os.File](r), nil)
	check.Is(t, "a lock", follows[*sync.Mutex](r), nil)
}

func TestADeclarationMakesNewRulesOnlyIfItChangesThem(t *testing.T) {
	plain, number := new(follow.Rules), reflect.TypeFor[int]()
	shared := plain.With(number, follow.Shared)
	check.Equal(t, []any{len(follows[*int](plain)), len(follows[*int](shared)), shared.With(number, follow.Shared) == shared}, []any{2, 0, true})
}

func TestTypesThatLeadBackToThemselvesAreCheckedOnce(t *testing.T) {
	type tree map[string]tree
	type node struct {
		Left, Right *node
		Tree        tree
		Queue       *chan int
	}
	var found follow.Refusals
	new(follow.Rules).Check(follow.Component(typeinfo.Of(reflect.TypeFor[*node]())), "Node", &found)
	check.Fails(t, found.Err(), "\n- Node.Queue: chan int holds a channel")
}

type (
	Connection   struct{ Open bool }
	taggedPlayer struct {
		*Connection `rewind:"nofollow"`
		Score       int
	}
)

func (*Connection) Close() error { return nil }

// The player has Close only from its embedded field, whose tag has settled the matter.
func TestAnEmbeddedCloserDoesNotMakeItsStructACloser(t *testing.T) {
	r := new(follow.Rules)
	check.Is(t, "the connection", follows[*Connection](r), nil)
	check.Is(t, "the player", follows[*taggedPlayer](r), []follow.Mode{follow.All, follow.Cloned})
}
