package rewind_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/yohamta/donburi"
	decs "github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/events"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

type (
	app struct {
		World donburi.World
		Score int
	}
	holds[T any] struct {
		Field T
		Score int
	}
	connection struct{ Open bool }
)

func (*connection) Close() error { return nil }

// refusal returns the error of a capture of w. It fails unless Sum and Describe give the same.
func refusal(t *testing.T, w donburi.World) error {
	t.Helper()
	var text strings.Builder
	captureErr, describeErr := new(rewind.Checkpoint).Capture(w), rewind.Describe(&text, w)
	_, sumErr := rewind.Sum(w)
	cause := func(err error) string {
		_, after, _ := strings.Cut(fmt.Sprint(err), ": ")
		return after
	}
	check.Is(t, "the causes of Sum and Describe", []string{cause(sumErr), cause(describeErr)}, []string{cause(captureErr), cause(captureErr)})
	check.Is(t, "Describe wrote text", text.Len() > 0, captureErr == nil)
	return captureErr
}

// checkRefused checks that a nil *holds[T] is refused, and that each of the three mends works.
func checkRefused[T any](t *testing.T, sign string) {
	t.Helper()
	name := reflect.TypeFor[holds[T]]().String()
	w, _ := worldWith(struct{ Owner *holds[T] }{})
	check.Fails(t, refusal(t, w), "Data.Owner", sign, "rewind.Share["+name+"]", "rewind.Follow["+name+"]", `rewind:"nofollow"`)

	owner := new(holds[T])
	change, read := func() { owner.Score++ }, func() any { return owner.Score }
	check.Is(t, "followed after Share, with the tag and after Follow", []bool{
		isFollowed(t, owner, change, read, rewind.Share[holds[T]]),
		isFollowed(t, tagged[*holds[T]]{owner}, change, read),
		isFollowed(t, owner, change, read, rewind.Follow[holds[T]]),
	}, []bool{false, false, true})
}

func TestAPointerToWhatMayLieOutsideTheStateIsRefused(t *testing.T) {
	checkRefused[donburi.World](t, "a World")
	checkRefused[map[string]*decs.ECS](t, "an ECS")
	checkRefused[*scheduler.Scheduler](t, "a Scheduler")
	checkRefused[[2]rewind.Checkpoint](t, "a Checkpoint")
	checkRefused[struct{ sync.RWMutex }](t, "a lock")
	checkRefused[*sync.Mutex](t, "a lock")
	checkRefused[sync.Map](t, "a lock")
	checkRefused[atomic.Int64](t, "an atomic")
	checkRefused[[]chan int](t, "a channel")
	checkRefused[unsafe.Pointer](t, "an unsafe.Pointer")
	checkRefused[io.ReadCloser](t, "an io.Closer")
	checkRefused[*os.File](t, "an io.Closer")
	checkRefused[connection](t, "an io.Closer")

	w, _ := worldWith(new(connection))
	check.Fails(t, refusal(t, w), "is an io.Closer", "rewind.Share[rewind_test.connection]")
}

func TestATagOnTheFieldThatLeadsOutsideMakesItsStructState(t *testing.T) {
	owner := new(holds[tagged[donburi.World]])
	check.Is(t, "it is followed", isFollowed(t, owner, func() { owner.Score++ }, func() any { return owner.Score }), true)
}

func TestAllRefusalsAreListedAtOnce(t *testing.T) {
	type awkward struct {
		First, Second []*app
		Deep          *holds[map[int]*app]
		Queue         chan int
		Cache         sync.Map
		Latest        atomic.Pointer[int]
		Pool          *sync.Pool
		Typo          *link    `rewind:"no-follow"`
		Quiet         *app     `rewind:"nosum"`
		Fine          chan int `rewind:"nofollow"`
		Lock          sync.Mutex
	}
	w := donburi.NewWorld()
	w.Remove(w.Create(donburi.NewComponentType[awkward]().SetName("Gone"))) // its archetype is empty
	w.Create(donburi.NewComponentType[*app]().SetName("Two\nlines"))
	events.NewEventType[boxedApp]().Subscribe(w, func(donburi.World, boxedApp) {})
	err := refusal(t, w)
	check.Fails(t, err, `Gone.First[], Gone.Second[], Gone.Deep.Field[], Gone.Quiet, "Two\nlines", boxedApp.Queue[].App: rewind_test.app holds a World`,
		"Gone.Queue: ", "Gone.Cache: ", "Gone.Latest: ", "Gone.Pool: ", `Gone.Typo: the tag rewind has the unknown word "no-follow"`)
	check.Is(t, "the number of causes", strings.Count(err.Error(), "\n"), 6)
}

type boxedApp struct{ App *app }

func TestARefusalByTypeLeavesTheCheckpointAsItWas(t *testing.T) {
	w, score := worldWith(1)
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(w))
	*score = 2
	w.Create(donburi.NewComponentType[*app]())
	check.Fails(t, checkpoint.Capture(w), "holds a World")
	check.OK(t, checkpoint.Restore())
	check.Is(t, "the score", *score, 1)
	check.OK(t, refusal(t, w)) // the archetype has been undone
	w.Create(donburi.NewComponentType[*connection]())
	check.Fails(t, refusal(t, w), "io.Closer")
}

func TestARefusalInsideAnInterfaceLeavesTheCheckpointEmpty(t *testing.T) {
	w, data := worldWith(holds[[]any]{})
	var checkpoint rewind.Checkpoint
	check.OK(t, checkpoint.Capture(w))
	data.Field = []any{1, boxedApp{}, make(chan int), boxedApp{}}
	check.Fails(t, refusal(t, w), "#1 Data.Field[1].(rewind_test.boxedApp).App: ", "#1 Data.Field[2].(chan int): ")
	check.Fails(t, checkpoint.Capture(w), "rewind.Share[rewind_test.app]")
	check.Fails(t, checkpoint.Restore(), "empty")

	data.Field = data.Field[:2]
	rewind.Share[app](w)
	check.OK(t, errors.Join(checkpoint.Capture(w), checkpoint.Restore()))
}

func TestCaptureAlsoRefusesWhatASumDoesNotRead(t *testing.T) {
	w, _ := worldWith(struct {
		Quiet any `rewind:"nosum"`
		Keyed map[*link]any
	}{new(app), map[*link]any{new(link): new(connection)}})
	check.Fails(t, new(rewind.Checkpoint).Capture(w), "Data.Quiet.(*rewind_test.app)", "rewind.Share[rewind_test.connection]")
}

type clonedApp struct {
	App   *app
	Queue chan int
	Any   any
}

func (c clonedApp) Clone() clonedApp { return c }

func TestAComponentThatHasCloneIsNotRefused(t *testing.T) {
	w, _ := worldWith(clonedApp{new(app), make(chan int), new(app)})
	check.OK(t, refusal(t, w))
}

func TestAStaleCopySaysSoAndSpoilsNoOther(t *testing.T) {
	w, score := worldWith(0)
	var checkpoint rewind.Checkpoint
	var history []rewind.Checkpoint
	for *score = range 3 {
		check.OK(t, checkpoint.Capture(w))
		history = append(history, checkpoint)
	}
	*score = 7
	check.Fails(t, history[0].Restore(), "is a copy")
	check.OK(t, history[1].Capture(w))
	for i, want := range map[int]int{1: 7, 2: 2} {
		check.OK(t, history[i].Restore())
		check.Is(t, "the score", *score, want)
	}
}
