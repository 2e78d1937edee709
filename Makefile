# With ROS sourced, everything runs on it. Without, the ROS wheels are installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
KERNELS := $(shell find grid_planner/kernels -name '*.py' -o -name '*.pxd')
# A folder of map files for the benchmark. It generates its own if there is none.
MAPS ?=

ifdef ROS_DISTRO
VENV := .venv/.for-$(ROS_DISTRO)
VENV_FLAGS := --system-site-packages
EXTRAS := test
else
VENV := .venv/.for-wheels
EXTRAS := test,ros
INTERFACES := .venv/.interfaces
endif

.PHONY: demo test setup lint bench soak pictures clean

demo: .venv/.compiled
	$(BIN)/grid-planner demo

# ROS's own pytest plugins stop recent versions of pytest from starting.
test: setup
	PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(BIN)/python -m pytest $(ARGS)

setup: .venv/.compiled $(INTERFACES)

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(DENO) lint
	$(DENO) fmt --check

bench: setup .venv/.bench
	$(BIN)/python -m benchmark $(MAPS) $(ARGS)

soak: setup
	GRID_PLANNER_SOAK=600 $(MAKE) test ARGS="-rP --show-capture=stdout test/ros/test_soak.py"

pictures: .venv/.compiled
	PATH="$(CURDIR)/$(BIN):$$PATH" sh docs/pictures.sh

clean:
	rm -rf .venv build *.egg-info grid_planner/kernels/*.so grid_planner/kernels/*/*.so

$(VENV):
	$(PYTHON) -m venv --clear $(VENV_FLAGS) .venv
	$(PIP) "cython>=3.0.8" setuptools wheel
	@touch $@

.venv/.installed: $(VENV) setup.py
	@echo "Installing, and compiling the kernels. This takes a minute or two, once."
	$(PIP) --editable ".[$(EXTRAS)]"
	@touch $@ .venv/.compiled

# A compiled module hides its source, so an edit takes effect only through this.
.venv/.compiled: $(KERNELS) | .venv/.installed
	@test -z "$$(find $(KERNELS) -newer $@)" || $(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

# map_msgs and nav2_msgs have no wheels, so the tests get their own.
.venv/.interfaces: $(wildcard test/interfaces/*.*) | .venv/.installed
	$(PIP) --requirement test/interfaces/requirements.txt
	$(BIN)/python test/interfaces/build.py .venv/interfaces
	@touch $@

.venv/.lint: Makefile | .venv/.installed
	$(PIP) ruff==0.17.8 mypy==2.5.0 types-PyYAML deno==2.9.9
	@touch $@

.venv/.bench: | .venv/.installed
	$(PIP) pyastar2d==1.1.4 w9-pathfinding==0.1.3 matplotlib
	@touch $@
