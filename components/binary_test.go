package components_test

import (
	"bytes"
	"encoding/gob"
	"errors"
	"testing"
	"time"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func TestGobCarriesWhatJSONDoes(t *testing.T) {
	type hero struct {
		Reload components.Cooldown
		Dashes components.Charges
		Age    components.Stopwatch
		Sprite components.Animator
		Unused components.Cooldown
	}
	r := newRig(t)
	saved := hero{Dashes: r.emptyCharges()}
	saved.Reload.Start(r.e, 5*time.Second)
	saved.Age.Start(r.e)
	saved.Sprite.Play(r.e, clipOf("walk", components.Loop, time.Second, time.Second))
	r.step(10)

	var file bytes.Buffer
	var loaded hero
	check.OK(t, errors.Join(gob.NewEncoder(&file).Encode(saved), gob.NewDecoder(&file).Decode(&loaded)))
	check.Equal(t, []any{loaded.Reload.Remaining(), loaded.Dashes.Count(), loaded.Age.Elapsed(), loaded.Sprite.Frame()}, []any{4 * time.Second, 0, time.Second, 1})
	check.Equal(t, loaded, viaJSON(t, saved))
	check.Fails(t, new(components.Charges).UnmarshalBinary([]byte{0xff}), "components.Charges")
}
