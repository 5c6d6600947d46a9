# shellcheck shell=bash disable=SC2034
# The fixture boards. Each function describes one; make-board builds it.
#   linux      the kernel's version, as 409 for 4.9
#   clusters   the cores that share a clock
#   modes      id name offline-cores gating-mask cpu-kHz gpu-Hz emc-Hz, with - for none
#   rails      a chip's rails as NAME:mW, chips apart by |
#   trips      where the board slows down for heat, and where it shuts down, in thousandths of a degree
#   counters   how it counts over-current events: hwmon files that end in event_cnt or irq_cnt, or an interrupt
#   doubts     what nobody has confirmed of it. Each is a quirk that make-board can add:
#     nvpmodel-rounds        caps are rounded down to a step before they are written
#     nvpmodel-goes-on       a write that is refused does not fail the switch
#     switch-under-lock      nvpmodel switches although the clocks are locked
#     steps-end-at-cap       the GPU lists no steps above the mode's cap
#     no-cpu0-online         the first core has no file to take it offline
#     fan-in-status          the status file also names the fan's mode
#     root-only-rails        the rails need root
#     cpufreq-as-6           limits read as steps, and an offline cluster's cannot be read
#     halt-file              there is a bwmgr_halt that jetson_clocks does not set
#     old-cap-follows        the cap file of JetPack 6 still shows the mode's cap
#     firmware-lock-ignored  writes to the firmware's lock succeed and do nothing
#     clocks-hold-gpu-on     jetson_clocks sets the GPU's power/control

ANY_DOUBTS='nvpmodel-rounds nvpmodel-goes-on switch-under-lock steps-end-at-cap no-cpu0-online'

jetpack4() {
    linux=409 sensors=iio emc_cap=nvpmodel_emc_cap/emc_iso_cap cpu_floor=0 gpu_floor=0 trips='97000 102000' counters=irq_cnt
    zones='CPU-therm:41500 GPU-therm:39000 PMIC-Die:100000' doubts="$ANY_DOUBTS fan-in-status root-only-rails"
}

orin() {
    linux=515 sensors=hwmon emc_cap=nvpmodel_clk_cap/emc cpu_floor=729600 gpu_floor=0 emc=bpmp-halt gating=TPC
    gpu=17000000.gpu gpu_parent=devices/platform cpu_param=CPU_A78 trips='99000 104500' counters=event_cnt
    emc_steps='204000000 665600000 2133000000 3199000000' doubts="$ANY_DOUBTS cpufreq-as-6"
    zones='cpu-thermal:43000 gpu-thermal:38500 cv0-thermal: tj-thermal:43500'
}

board_nano() {
    jetpack4
    model='NVIDIA Jetson Nano Developer Kit' l4t='32 7.6'
    compatible='nvidia,p3449-0000-b00+p3448-0000-b00 nvidia,jetson-nano nvidia,tegra210'
    gpu=57000000.gpu gpu_steps=({76800000..921600000..76800000})
    clusters=('0 1 2 3') cpu_param=CPU_A57 cpu_steps='102000 307200 614400 825600 921600 1224000 1479000'
    emc=override emc_steps='204000000 1600000000' locks_fan=1 counters=interrupt
    rails='POM_5V_IN:2100 POM_5V_GPU:0 POM_5V_CPU:400'
    default=0 modes=('0 MAXN - - -1 -1 0' '1 5W 2,3 - 918000 640000000 1600000000')
}

board_tx2() {
    jetpack4
    model=quill l4t='32 3.1' compatible='nvidia,quill nvidia,p2597-0000+p3310-1000 nvidia,tegra186'
    gpu=17000000.gp10b gpu_steps=(114750000 318750000 522750000 726750000 854250000 1032750000 1122000000 1300500000)
    clusters=('0 3 4 5' '1 2') cpu_param=CPU_A57 cpu_steps='345600 806400 1113600 1267200 1420800 1881600 2035200'
    emc=bpmp emc_steps='40800000 665600000 1331200000 1600000000 1866000000'
    rails='VDD_SYS_GPU:150 VDD_SYS_SOC:690 VDD_4V0_WIFI:0|VDD_IN:3100 VDD_SYS_CPU:300 VDD_SYS_DDR:800'
    default=3 modes=('0 MAXN - - -1 -1 0' '1 MAXQ 1,2 - 1200000 850000000 1331200000'
        '2 MAXP_CORE_ALL - - 1400000 1120000000 1600000000' '3 MAXP_CORE_ARM 1,2 - 2000000 1120000000 1600000000')
}

board_agx_xavier() {
    jetpack4
    model=Jetson-AGX l4t='32 7.4' compatible='nvidia,galen nvidia,p2822-0000+p2888-0001 nvidia,tegra194'
    gpu=17000000.gv11b gpu_floor=318750000 gating=TPC
    gpu_steps=(114750000 216750000 318750000 420750000 522750000 624750000 675750000 828750000 905250000 1032750000
        1198500000 1236750000 1338750000 1377000000)
    clusters=('0 1' '2 3' '4 5' '6 7') cpu_param=CPU_DENVER cpu_floor=1200000
    cpu_steps='115200 729600 1190400 1267200 1420800 1497600 1728000 1804800 2035200 2112000 2188800 2265600'
    emc=bpmp emc_steps='204000000 665600000 1065600000 1331200000 1600000000 2133000000'
    rails='GPU:0 CPU:460 SOC:1080|CV:0 VDDRQ:150 SYS5V:1900'
    default=2 modes=('0 MAXN - 0 -1 -1 0' '1 MODE_10W 2,3,4,5,6,7 5 1200000 520000000 1065600000'
        '2 MODE_15W 4,5,6,7 0 1200000 670000000 1331200000' '4 MODE_30W_6CORE 6,7 0 1450000 900000000 1600000000')
}

board_xavier_nx() {
    linux=510 sensors=hwmon emc_cap=nvpmodel_emc_cap/emc_iso_cap cpu_floor=1190400 gpu_floor=0 gating=TPC
    model='NVIDIA Jetson Xavier NX Developer Kit' l4t='35 5.0' doubts="$ANY_DOUBTS root-only-rails"
    compatible='nvidia,p3509-0000+p3668-0000 nvidia,tegra194' joint_rail=1 shown_mask=4 trips='96000 101000' counters=event_cnt
    gpu=17000000.gv11b gpu_steps=(114750000 306000000 510000000 599250000 803250000 905250000 1109250000)
    clusters=('0 1' '2 3' '4 5') cpu_param=CPU_DENVER cpu_steps='115200 729600 1190400 1420800 1497600 1907200'
    emc=bpmp emc_steps='204000000 665600000 1600000000 1866000000' zones='CPU-therm:36000 GPU-therm:35500 PMIC-Die:50000'
    rails='VDD_IN:3900 VDD_CPU_GPU_CV:600 VDD_SOC:1200'
    default=5 modes=('0 MODE_15W_2CORE 2,3,4,5 1 1907200 1109250000 1600000000'
        '2 MODE_15W_6CORE - 1 1420800 1109250000 1600000000' '4 MODE_10W_4CORE 4,5 1 1190400 803250000 1600000000'
        '5 MODE_10W_DESKTOP 4,5 1 1907200 510000000 1600000000' '6 MODE_20W_2CORE 2,3,4,5 1 1907200 1109250000 1866000000'
        '8 MODE_20W_6CORE - 1 1420800 1109250000 1866000000')
}

board_agx_orin_jp6() {
    orin
    model='NVIDIA Jetson AGX Orin Developer Kit' l4t='36 5.0'
    compatible='nvidia,p3737-0000+p3701-0005 nvidia,p3701-0005 nvidia,tegra234'
    gpu_steps=({306000000..1224000000..102000000} 1300500000) dla_steps='115200000 614400000 1369600000 1600000000'
    clusters=('0 1 2 3' '4 5 6 7' '8 9 10 11') cpu_steps='115200 729600 1113600 1497600 1728000 2201600'
    rails='VDD_GPU_SOC:2400 VDD_CPU_CV:400 VIN_SYS_5V0:3600|NC:0 VDDQ_VDD2_1V8AO:500 NC:0'
    default=2 modes=('0 MAXN - 0 -1 -1 -1' '1 MODE_15W 4,5,6,7,8,9,10,11 248 1113600 408000000 2133000000'
        '2 MODE_30W 8,9,10,11 240 1728000 612000000 -1' '3 MODE_50W - 0 1497600 816000000 -1')
}

board_agx_orin_jp5() {
    board_agx_orin_jp6
    linux=510 model='Jetson AGX Orin' l4t='35 4.1' compatible='nvidia,p3737-0000+p3701-0000 nvidia,tegra23x'
    gpu=17000000.ga10b gpu_parent=devices emc=bpmp emc_cap=nvpmodel_emc_cap/emc_iso_cap modes=("${modes[@]/% -1/ 0}")
    zones='CPU-therm:44000 GPU-therm:-256000 CV0-therm:-256000 tj-therm:44000' doubts="$ANY_DOUBTS halt-file root-only-rails"
}

board_orin_nx() {
    orin
    model='NVIDIA Jetson Orin NX Engineering Reference Developer Kit Super' l4t='36 4.3' joint_rail=1
    compatible='nvidia,p3768-0000+p3767-0000-super nvidia,p3767-0000 nvidia,tegra234'
    gpu_steps=({306000000..1122000000..102000000} 1173000000) dla_steps='115200000 614400000 1228800000'
    clusters=('0 1 2 3' '4 5 6 7') cpu_steps='115200 729600 1190400 1420800 1497600 1984000'
    rails='VDD_IN:5200 VDD_CPU_GPU_CV:700 VDD_SOC:1600'
    default=4 modes=('0 MAXN_SUPER - 240 -1 -1 -1' '1 10W 4,5,6,7 252 1190400 612000000 2133000000'
        '2 15W 4,5,6,7 252 1420800 612000000 -1' '3 25W - 240 1497600 408000000 -1' '4 40W - 240 1497600 1173000000 -1')
}

board_orin_nano_super() {
    orin
    model='NVIDIA Jetson Orin Nano Engineering Reference Developer Kit Super' l4t='36 4.4' joint_rail=1
    compatible='nvidia,p3768-0000+p3767-0005-super nvidia,p3767-0005 nvidia,tegra234'
    gpu_steps=({306000000..1020000000..102000000})
    clusters=('0 1 2 3' '4 5') cpu_steps='115200 729600 960000 1344000 1497600 1728000'
    rails='VDD_IN:4500 VDD_CPU_GPU_CV:500 VDD_SOC:1400'
    default=1 modes=('0 15W - 240 1497600 612000000 2133000000' '1 25W - 240 1344000 918000000 3199000000'
        '2 MAXN_SUPER - 240 -1 -1 -1' '3 7W 4,5 252 960000 408000000 2133000000')
}

board_orin_nano_jp72() {
    board_orin_nano_super
    linux=608 l4t='39 2.1' emc=bwmgr doubts="$ANY_DOUBTS old-cap-follows firmware-lock-ignored"
}

board_thor() {
    linux=608 sensors=hwmon emc_cap=nvpmodel_clk_cap/emc cpu_floor=972000 gpu_floor=314000000 gating=GPU
    model='NVIDIA Jetson AGX Thor Developer Kit' l4t='38 4.0' compatible='nvidia,p4071-0000+p3834-0008 nvidia,tegra264'
    gpu=gpu-gpc-0 gpu_parent=devices/platform/bus@0/0000:01:00.0 gpu_steps=({54000000..1575000000..9000000})
    clusters=('0 1' '2 3' '4 5' '6 7' '8 9' '10 11' '12 13') cpu_param=CPU_AE cpu_steps='54000 972000 1674000 2601000'
    emc=bpmp-halt emc_steps='665600000 2750000000 3200000000 4266000000'
    zones='tj-thermal:40000 gpu-thermal: cpu-thermal:39500' doubts="$ANY_DOUBTS clocks-hold-gpu-on firmware-lock-ignored"
    rails='VDD_GPU:3900 VDD_CPU_SOC_MSS:9000 VIN_SYS_5V0:8800' vin_mw=33300 trips='109000 114500' counters=event_cnt
    default=1 modes=('0 MAXN - 64 -1 -1 -1' '1 120W - 64 2601000 1386000000 -1' '2 90W 12,13 72 2601000 1386000000 -1')
}

BOARDS='nano tx2 agx_xavier xavier_nx agx_orin_jp5 agx_orin_jp6 orin_nx orin_nano_super orin_nano_jp72 thor'
