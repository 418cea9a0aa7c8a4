package cocos_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/cocos"
)

type trace struct {
	Name  string
	Steps []step
	Want  []call
}

type step struct {
	Op, Target, Key          string
	Interval, Delay, Dt      time.Duration
	Repeat, Priority, Frames int
	Scale                    float64
	OnFire                   struct {
		Nth int
		Do  []step
	} `json:"on_fire"`
}

type call struct {
	Frame       int
	Target, Key string
	Dt          time.Duration
}

const hookKey = "update"

type player struct {
	t       *testing.T
	world   donburi.World
	targets map[string]*donburi.Entry
	frame   int
	calls   []call
}

func (p *player) callback(s step, key string) func(time.Duration) {
	n := 0
	return func(dt time.Duration) {
		p.calls = append(p.calls, call{p.frame, s.Target, key, dt})
		if n++; n == s.OnFire.Nth {
			p.play(s.OnFire.Do)
		}
	}
}

func (p *player) play(steps []step) {
	for _, s := range steps {
		e := p.targets[s.Target]
		if e == nil {
			e = p.world.Entry(p.world.Create(transform.Transform))
			p.targets[s.Target] = e
		}
		switch s.Op {
		case "schedule":
			cocos.Schedule(e, s.Key, p.callback(s, s.Key), s.Interval, s.Repeat, s.Delay)
		case "schedule_once":
			cocos.ScheduleOnce(e, s.Key, p.callback(s, s.Key), s.Delay)
		case "schedule_update":
			cocos.ScheduleUpdate(e, s.Priority, p.callback(s, hookKey))
		case "unschedule":
			cocos.Unschedule(e, s.Key)
		case "unschedule_update":
			cocos.UnscheduleUpdate(e)
		case "unschedule_all":
			cocos.UnscheduleAll(e)
		case "pause":
			scheduler.Pause(e)
		case "resume":
			scheduler.Resume(e)
		case "time_scale":
			scheduler.SetTimeScale(scheduler.New(p.world).Root(), s.Scale)
		case "update":
			for range s.Frames {
				p.frame++
				check.OK(p.t, scheduler.New(p.world).Update(s.Dt))
			}
		default:
			p.t.Fatalf("unknown op %q", s.Op)
		}
	}
}

// byTarget sorts each frame's run of timer calls by target, and moves no hook.
func byTarget(calls []call) []call {
	for i := 0; i < len(calls); {
		j := i + 1
		for calls[i].Key != hookKey && j < len(calls) && calls[j].Key != hookKey && calls[j].Frame == calls[i].Frame {
			j++
		}
		slices.SortStableFunc(calls[i:j], func(a, b call) int { return cmp.Compare(a.Target, b.Target) })
		i = j
	}
	return calls
}

func TestTraces(t *testing.T) {
	traces := 0
	for _, file := range []string{"testdata/named.jsonl", "testdata/random.jsonl"} {
		data, err := os.ReadFile(file)
		check.OK(t, err)
		for line := range bytes.Lines(data) {
			var tr trace
			check.OK(t, json.Unmarshal(line, &tr))
			traces++
			t.Run(tr.Name, func(t *testing.T) {
				p := player{t: t, world: donburi.NewWorld(), targets: map[string]*donburi.Entry{}}
				p.play(tr.Steps)
				if got, want := byTarget(p.calls), byTarget(tr.Want); !slices.Equal(got, want) {
					t.Errorf("\n got %v\nwant %v", got, want)
				}
			})
		}
	}
	check.Equal(t, traces, 86)
}
