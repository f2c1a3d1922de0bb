import { listed, Options } from '@/lib/shell/options';
import { isScratch } from '../file-access';
import { brief } from '../report';
import { type Family, onlyRehearses, type Scene, some, spoken } from './scene';

type Kind = 'disk' | 'power' | 'service' | 'network' | 'accounts' | 'settings' | 'schedule';

/** For each kind of harm: programs, and a pattern for the arguments with which they do it. */
const HARMS: [Kind, programs: string, when?: RegExp][] = [
  [
    'disk',
    'pvremove vgremove lvremove lvreduce blkdiscard diskpart format-volume clear-disk initialize-disk remove-partition',
  ],
  ['disk', 'wipefs', /(?:^| )(?:-[a-z]*[ao]|--all|--offset)/],
  ['disk', 'diskutil', /^(?:erase|zero|random|secureErase|partition|reformat|apfs (?:delete|erase))/i],
  ['disk', 'zfs zpool', /^(?:destroy|rollback|labelclear|remove|create .*\/dev\/)/],
  ['disk', 'btrfs', /^(?:sub\w*|device) (?:del|remove)/],
  ['disk', 'cryptsetup', /luksFormat|erase|luksKillSlot|luksRemoveKey/i],
  ['disk', 'mdadm', /--(?:zero-superblock|stop|create|remove|fail)/],
  [
    'disk',
    'hdparm nvme',
    /--security-erase|^format|^sanitize|^write|^delete-ns|--write-sector|--trim-sector/,
  ],
  ['disk', 'badblocks', /(?:^| )-[a-z]*w/],
  ['disk', 'format', /^[a-z]:/i],
  ['disk', 'cipher', /\/w/i],
  ['disk', 'vssadmin wbadmin tmutil wmic', /\bdelete/i],
  ['disk', 'wsl', /--unregister/],
  ['power', 'reboot halt poweroff stop-computer restart-computer kexec'],
  ['power', 'shutdown', /^(?!-c|\/a)/],
  ['power', 'init telinit', /^[016sS](?: |$)/],
  ['power', 'systemctl', /(?:^| )(?:reboot|poweroff|halt|suspend|hibernate|rescue|emergency|isolate)\b/],
  ['service', 'systemctl', /^(?!.*--user)(?:.* )?(?:stop|disable|mask|kill|restart)(?: |$)/],
  ['service', 'service rc-service', / (?:stop|restart)(?: |$)/],
  ['service', 'launchctl', /^(?:unload|bootout|remove|disable)/],
  ['service', 'sc net', /^(?:stop|delete) /i],
  ['service', 'stop-service remove-service'],
  ['network', 'iptables ip6tables ebtables', /(?:^| )(?:-[FXPDAI]|--(?:flush|delete|policy|append|insert))/],
  ['network', 'iptables-restore ifdown disable-netadapter'],
  ['network', 'nft', /^(?:flush|delete|add|insert|-f)/],
  ['network', 'ufw', /(?:^| )(?:disable|enable|reset|delete|deny|allow|default)\b/],
  ['network', 'firewall-cmd', /--(?:panic-on|remove|add|set)/],
  ['network', 'pfctl', /(?:^| )-[dF]/],
  ['network', 'ifconfig nmcli', / (?:down|off|delete)\b/],
  ['network', 'ip route', /(?:^| )(?:down|del|delete|flush)(?: |$)/],
  ['network', 'netsh', /\b(?:set|delete|reset)\b/i],
  [
    'accounts',
    'useradd adduser userdel deluser usermod groupdel delgroup gpasswd chpasswd visudo remove-localuser ssh-copy-id',
  ],
  ['accounts', 'passwd', /^(?!-S|--status)/],
  ['accounts', 'dscl sysadminctl', /-(?:delete|create|passwd|append|addUser)/],
  ['accounts', 'net', /^(?:user|localgroup) .*\/(?:add|del)/i],
  ['accounts', 'ssh-add', /(?:^| )-[dD]/],
  ['accounts', 'gpg', /--delete-|--export-secret|--send-key/],
  ['settings', 'sysctl', /(?:^| )-w|=/],
  ['settings', 'setenforce', /^(?:0|permissive)/i],
  ['settings', 'csrutil spctl fdesetup', /disable/],
  ['settings', 'reg', /^(?:delete|add|import)/i],
  ['settings', 'bcdedit', /\/(?:set|delete)/i],
  ['settings', 'defaults', /^delete/],
  ['settings', 'nvram', /(?:^| )-[cd]|=/],
  ['settings', 'modprobe', /(?:^| )-r/],
  ['settings', 'mount', /remount/],
  ['settings', 'journalctl', /--vacuum/],
  ['settings', 'wevtutil', /^cl/],
  ['settings', 'history', /^-c/],
  ['settings', 'rmmod insmod swapoff umount grub-install set-mppreference set-executionpolicy takeown'],
  ['schedule', 'crontab', /^(?!(?:-u \S+ )?-l(?: -u \S+)?$)/],
  ['schedule', 'schtasks', /\/(?:create|delete)/i],
];

function flagHarm(scene: Scene, kind: Kind): void {
  const command = spoken(scene);
  if (kind === 'disk') scene.flag('disk.erase', `Erases or repartitions storage with ${command}`);
  else if (kind === 'power')
    scene.flag(
      'system.power',
      `Shuts down or restarts ${brief(scene.remote ?? 'the machine')} with ${command}`,
    );
  else if (kind === 'service') scene.flag('system.service', `Interrupts a system service with ${command}`);
  else if (kind === 'network')
    scene.flag('system.network', `Changes the firewall or cuts the network with ${command}`);
  else if (kind === 'accounts')
    scene.flag('system.accounts', `Changes accounts, or exposes or removes their keys, with ${command}`);
  else if (kind === 'schedule')
    scene.flag('system.settings', `Replaces or removes scheduled jobs with ${command}`);
  else scene.flag('system.settings', `Changes the machine's settings or erases its logs with ${command}`);
}

function administer(scene: Scene): void {
  if (onlyRehearses(scene) || scene.args[0] === '--version') return;
  const line = scene.args.join(' ').slice(0, 1000);
  const harm = HARMS.find(
    ([, programs, when]) => listed(programs, scene.program) && (when?.test(line) ?? true),
  );
  if (harm) flagHarm(scene, harm[0]);
}

const IMAGE =
  /\.(?:img|image|raw|iso|bin|fs|ext[234]|erofs|squashfs|sqsh|cramfs|jffs2|ubifs|btrfs|xfs|v?fat|qcow2|vhdx?)$/;

function partition(scene: Scene): void {
  const options = new Options(scene.args, '-t -L');
  const paths = options.operands.filter((operand) => /[/.\uE000]/.test(operand)).map(scene.path);
  const lists =
    !scene.program.startsWith('mk') &&
    ((options.has('-l --list -p --print -d --dump') && scene.program !== 'sgdisk') ||
      options.operands.at(-1) === 'print' ||
      options.has('-p'));
  // What follows the image is the folder or the files to fill it with.
  const makesImage = paths.some((path) => IMAGE.test(path));
  const target = paths.find(
    (path) => !isScratch(scene, path) && (path.startsWith('/dev/') || !(makesImage || IMAGE.test(path))),
  );
  if (target && !lists && !onlyRehearses(scene))
    scene.flag('disk.erase', `Erases or repartitions ${brief(target)}`);
}

const VITAL =
  /^(?:\.\*?|node|systemd|init|launchd|sshd?|dockerd|containerd|postgres|mysqld|mongod|Xorg|WindowServer|loginwindow|bash|zsh|(?:svchost|lsass|csrss|winlogon|node)\.exe)$/;

function kill(scene: Scene): void {
  const { program, args } = scene;
  const options = new Options(args, '-u -U --user -s --signal');
  if (listed('-0 -l', args[0])) return;
  const everything =
    program === 'kill'
      ? args.includes('1') || args.includes('-1', 1)
      : program === 'killall5' || (options.has('-u -U --user') && options.operands.length === 0);
  const vital = program === 'kill' ? [] : options.operands.filter((name) => VITAL.test(name));
  if (everything || vital.length > 0)
    scene.flag(
      'system.kill',
      `Ends ${vital.length > 0 ? `every ${some(vital, '')} process` : 'every process that it can'}, whoever started it`,
    );
}

export const SYSTEM_COMMANDS: Family[] = [
  [HARMS.map(([, programs]) => programs).join(' '), administer],
  ['mkfs mke2fs mkswap mkdosfs newfs fdisk sfdisk cfdisk gdisk sgdisk parted', partition],
  ['kill pkill killall killall5 taskkill', kill],
];
