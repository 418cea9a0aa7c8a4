package action

// Each product here is converted with float64. That stops the compiler from fusing it with
// an addition, here or in a caller, which would give other bits on other processors.

// Linear is the easing of constant speed, which a nil easing stands for.
func Linear(t float64) float64 { return t }

// InQuad is an easing that starts slowly.
func InQuad(t float64) float64 { return float64(t * t) }

// OutQuad is an easing that ends slowly.
func OutQuad(t float64) float64 { return 1 - InQuad(1-t) }

// InOutQuad is an easing that starts and ends slowly.
func InOutQuad(t float64) float64 {
	if t < 0.5 {
		return float64(InQuad(2*t) / 2)
	}
	return float64((1 + OutQuad(float64(2*t)-1)) / 2)
}

// OutBack is an easing that overshoots by a tenth, and settles.
func OutBack(t float64) float64 {
	const pull = 1.70158
	t--
	return 1 + float64(t*t*(t+float64(pull*(t+1))))
}

// Penner adapts an easing in Robert Penner's form, as those of
// github.com/tanema/gween/ease are. It panics if ease is nil.
func Penner(ease func(t, b, c, d float32) float32) func(float64) float64 {
	mustHave("Penner", ease != nil)
	return func(t float64) float64 { return float64(ease(float32(t), 0, 1, 1)) }
}
