import { movedTo } from '../../moved';

export default movedTo('/history/session', () => ({ view: 'receipt' }));
