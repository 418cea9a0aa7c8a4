package savefile

import (
	"errors"
	"fmt"
)

// Package savegame documents these.
var (
	ErrNewer   = errors.New("the save needs a later release")
	ErrDamaged = errors.New("the save is damaged")
)

type notDamage struct{ error }

// NotDamage marks an error about a file that may be valid: it is past a limit, or does not fit this build.
func NotDamage(err error) error { return notDamage{err} }

// Damaged wraps ErrDamaged around an error that the file alone has caused, unless that is ErrNewer or from [NotDamage].
func Damaged(err error) error {
	if err == nil || errors.Is(err, ErrNewer) || errors.As(err, new(notDamage)) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}
