import { listed } from '@/lib/shell/options';

export type Harm = 'destroys' | 'flashes' | 'uploads' | 'sends' | 'deploys' | 'publishes';

const flag = (names: string): RegExp => new RegExp(`(?:^| )(?:${names})(?:[ =]|$)`);
const verb = (names: string): RegExp => new RegExp(`^(?:-\\S+ (?:[^- ]\\S* )?){0,4}(?:${names})(?: |$)`);
const OPERAND = /(?:^| )[^- ]/;

/**
 * Programs whose effect does not show in their words, because it is their whole job or hides behind one letter.
 * What a verb, a flag or a target shows needs no row here.
 */
const EFFECTS: [Harm, programs: string, when?: RegExp][] = [
  ['destroys', 'scrub sfill sswap sdelete zerofree trash-rm tmpwatch tmpreaper', OPERAND],
  ['destroys', 'trash-empty nwipe dban'],
  ['destroys', 'bleachbit', flag('-[cswo]|--clean|--overwrite')],
  ['destroys', 'fdupes jdupes duff fclones', flag('-[a-zA-Z]*d[a-zA-Z]*')],
  ['destroys', 'rdfind', /-deleteduplicates true/],
  ['destroys', 'czkawka_cli czkawka-cli', flag('-D')],
  ['destroys', 'hdfs hadoop', flag('-rm|-rmr|-expunge|-format|-deleteSnapshot')],
  ['destroys', 'pvesm', verb('free')],
  ['destroys', 'snapper', verb('undochange|rollback')],
  ['destroys', 'timeshift', flag('--restore')],
  ['destroys', 'tarsnap', flag('-d')],
  ['destroys', 'atrm lprm ipcrm postsuper', flag('-a|-d|--all|-')],
  ['destroys', 'scancel qdel bkill', flag('-u|--user|--me|all|0')],
  ['destroys', 'lftp sftp ftp smbclient cadaver', /(?:^|[ ;])(?:m?del(?:ete|tree)?|m?rm) /],
  ['destroys', 'exim exim4', flag('-Mrm')],
  ['destroys', 'efibootmgr', flag('-B')],
  ['destroys', 'ldapdelete mdeltree mformat qmrestore vgcfgrestore pvcreate', OPERAND],
  ['destroys', 'ykman ykpersonalize nitropy tpm2 pkcs15-init', flag('reset|clear|-z|-E')],
  ['destroys', 'mt mt-st', flag('weof')],
  ['destroys', 'fossil', verb('scrub|clean|revert|shun')],
  ['destroys', 'p4 bzr brz darcs sl pijul cvs', verb('revert|clean|clean-tree|unpull')],
  ['destroys', 'dvc git-annex', verb('gc|dropunused')],
  ['destroys', 'nix-collect-garbage', flag('-d')],
  ['destroys', 'calcurse-caldav', /keep-(?:local|remote)/],
  ['destroys', 'adb', verb('uninstall|sideload')],
  ['flashes', 'avrdude', /:w:|(?:^| )-e(?: |$)|-U ?[^: ]+(?: |$)/],
  ['flashes', 'flashrom minipro bossac stm32flash stm8flash ch341prog', flag('-[weE]|--write')],
  ['flashes', 'wodim cdrecord cdrskin growisofs', /blank=|\.iso\b|(?:^| )-[ZM] /],
  ['flashes', 'pio platformio', flag('upload|uploadfs|erase')],
  ['flashes', 'dfu-util', flag('-D|--download')],
  ['flashes', 'openocd nrfjprog', /\bprogram\b|write_image|erase|--recover/],
  ['flashes', 'picotool', verb('load')],
  ['flashes', 'st-flash', verb('write')],
  ['flashes', 'fastboot', flag('-w|format\\S*|update|unlock|lock')],
  ['flashes', 'fwupdmgr fwupdtool', verb('update|upgrade|install|downgrade|reinstall')],
  ['flashes', 'teensy_loader_cli openfpgaloader iceprog nandwrite flashcp woeusb rpi-imager', OPERAND],
  ['flashes', 'idevicerestore odin4', OPERAND],
  ['sends', 'mail mailx s-nail mutt neomutt nail email', /\w@\w|(?:^| )(?:-s|--subject)\b/],
  ['sends', 'sendmail msmtp ssmtp esmtp nullmailer-inject', /\w@\w|(?:^| )-t\b|^[a-z]/],
  ['sends', 'swaks sendemail smtp-cli mailsend blat mpack send-mailmessage', /\w@\w/],
  ['sends', 'wall rwall slackcat slacktee telegram-send sendxmpp go-sendxmpp gammu-smsd-inject'],
  ['sends', 'apprise', flag('-b|--body')],
  ['sends', 'kcat kafkacat', flag('-P')],
  ['sends', 'kafka-console-producer kafka-console-producer.sh amqp-publish zabbix_sender snmptrap'],
  ['sends', 'matrix-commander', flag('-[mifa]|--message')],
  ['sends', 'twurl xurl', flag('-d|-X POST')],
  ['sends', 't twtxt tweet.sh', verb('update|dm|retweet')],
  ['sends', 'ntfy', verb('trigger')],
  [
    'uploads',
    'transfersh pastebinit wgetpaste fpaste dpaste pbincli haste gist gist-paste ix sprunge 0x0 imgur',
  ],
  ['uploads', 'hdfs hadoop', flag('-put|-copyFromLocal|-moveFromLocal')],
  ['uploads', 'ffsend picgo', verb('u|up')],
  ['uploads', 'b2 s4cmd s5cmd ossutil coscli obsutil uplink', /^sync (?:-\S+ )*(?![a-z\d]+:\/\/)/],
  ['uploads', 'wormhole wormhole-rs', verb('tx')],
  ['uploads', 'onionshare onionshare-cli qrcp ncftpput wput nyuu', OPERAND],
  ['uploads', 'lftp sftp ftp tftp smbclient cadaver', /(?:^|[ ;])(?:m?put|mirror (?:-R|--reverse))\b/],
  ['uploads', 'tailscale', verb('funnel(?! status| reset| off)|file cp')],
  ['uploads', 'skopeo', /^(?:copy|sync) .* docker:\/\/\S+$/],
  ['uploads', 'crane gcrane regctl imgpkg oras', verb('(?:image )?(?:copy|cp)|tag(?! ls)|mutate|attach')],
  ['uploads', 'nix', /^copy .*--to (?!file|\/)/],
  ['uploads', 'nix-copy-closure', /^(?!.*--from)/],
  ['publishes', 'dput dupload cpan-upload gh-pages ghr surge', /^(?!list|whoami|login|logout|token)/],
  ['publishes', 'ghp-import', flag('-[a-z]*p[a-z]*')],
  ['publishes', 'osc cvs', verb('commit|ci|sr|submitrequest')],
  ['publishes', 'arc', verb('land')],
  ['publishes', 'koji copr-cli fedpkg', verb('build')],
  ['deploys', 'nsupdate ldapmodify ldapadd ldappasswd snmpset', /./],
  [
    'deploys',
    'colmena nixops morph kapp tk kluctl talosctl k0sctl rke',
    verb('apply\\S*|up|upgrade\\S*|bootstrap'),
  ],
  ['deploys', 'ipmitool', /\bpower (?:off|cycle|reset|soft)/],
  ['sends', 'solana spl-token near electrum', verb('transfer|payto')],
  ['deploys', 'skaffold', verb('run')],
];

/** The harm that a listed program does with these arguments. */
export function knownEffect(program: string, args: string[]): Harm | undefined {
  const line = args
    .slice(0, 12)
    .map((arg) => arg.slice(0, 200))
    .join(' ');
  return EFFECTS.find(([, programs, when]) => listed(programs, program) && (when?.test(line) ?? true))?.[0];
}
