.PHONY: lint

lint:
	./scripts/lint.sh basket
