package docs

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ecstimer/ecstimer/internal/check"
)

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	check.OK(t, err)
	return string(data)
}

func TestCodeInThePagesIsThatOfTheExamples(t *testing.T) {
	words := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for page, examples := range map[string]string{
		"recipes.md":   "../scheduler/example_test.go",
		"cocos2d-x.md": "../scheduler/cocos/example_test.go",
	} {
		blocks := regexp.MustCompile("(?s)```go(.*?)```").FindAllStringSubmatch(read(t, page), -1)
		check.Equal(t, len(blocks), strings.Count(read(t, examples), "func Example"))
		for _, block := range blocks {
			if !strings.Contains(words(read(t, examples)), words(block[1])) {
				t.Errorf("%s has code that %s lacks:%s", page, examples, block[1])
			}
		}
	}
}
