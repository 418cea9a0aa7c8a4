package components

// Formats such as gob and msgpack call these methods. Without them they would see no private
// field, and lose the time in silence. The bytes are the JSON, so both carry the same.

// MarshalBinary is [Cooldown.MarshalJSON] for formats such as gob.
func (c Cooldown) MarshalBinary() ([]byte, error) { return c.MarshalJSON() }

// UnmarshalBinary is [Cooldown.UnmarshalJSON] for formats such as gob.
func (c *Cooldown) UnmarshalBinary(data []byte) error { return c.UnmarshalJSON(data) }

// MarshalBinary is [Charges.MarshalJSON] for formats such as gob.
func (c Charges) MarshalBinary() ([]byte, error) { return c.MarshalJSON() }

// UnmarshalBinary is [Charges.UnmarshalJSON] for formats such as gob.
func (c *Charges) UnmarshalBinary(data []byte) error { return c.UnmarshalJSON(data) }

// MarshalBinary is [Stopwatch.MarshalJSON] for formats such as gob.
func (s Stopwatch) MarshalBinary() ([]byte, error) { return s.MarshalJSON() }

// UnmarshalBinary is [Stopwatch.UnmarshalJSON] for formats such as gob.
func (s *Stopwatch) UnmarshalBinary(data []byte) error { return s.UnmarshalJSON(data) }

// MarshalBinary is [Animator.MarshalJSON] for formats such as gob.
func (a Animator) MarshalBinary() ([]byte, error) { return a.MarshalJSON() }

// UnmarshalBinary is [Animator.UnmarshalJSON] for formats such as gob.
func (a *Animator) UnmarshalBinary(data []byte) error { return a.UnmarshalJSON(data) }
