package rewind_test

import (
	"fmt"
	"log"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

func ExampleCheckpoint() {
	world := donburi.NewWorld()
	s := scheduler.New(world)
	fuse := scheduler.After(s.Root(), 3*time.Second, nil)
	s.Update(time.Second)

	var checkpoint rewind.Checkpoint
	if err := checkpoint.Capture(world); err != nil {
		log.Fatal(err)
	}
	s.Update(time.Hour)
	if err := checkpoint.Restore(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Now(), fuse.Remaining())
	// Output: 1s 2s
}
