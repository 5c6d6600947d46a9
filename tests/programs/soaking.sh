# shellcheck shell=bash disable=SC2034
# Helpers for tests of a soak or a log.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

SPEED=(--metric 'speed:fps=(\d+) FPS' --max-pause 1min)

soak_board() {
    board orin_nano_super
    mkdir board/sys/class/hwmon/hwmon9
    echo pwmfan >board/sys/class/hwmon/hwmon9/name
    echo 102 >board/sys/class/hwmon/hwmon9/pwm1
    remember
    sed 's/^idle_time.*/idle_time = 0/' "$ROOT/configs/soak.ini" >soak.ini
    printf '%s\n' '[sweep]' 'probe_time = 0' 'cool_limit = 0' >>soak.ini
}

# tegrastats FROM_S UNTIL_S CELSIUS_FORMULA [WATTS_FORMULA]: an Orin Nano's lines; the formulas are awk's, in t.
tegrastats() {
    awk -v from="$1" -v until="$2" "BEGIN { for (t = from; t < until; t++) {
        celsius = int(32 * ($3)) / 32
        printf \"08-02-2026 %02d:%02d:%02d RAM 1411/7546MB (lfb 12x4MB) CPU [9%%@1728,off] GR3D_FREQ 91%%@[1000] \", t / 3600, t / 60 % 60, t % 60
        printf \"cv0@-256C cpu@%gC gpu@%gC tj@%gC VDD_IN %dmW/7000mW VDD_SOC 2294mW/2294mW\n\", celsius - 1, celsius - 2, celsius, 1000 * (${4:-15}) } }"
}
