import { movedTo } from '../moved';

export default movedTo('/history', ({ view }) => (view === 'sessions' ? {} : { kind: 'run' }));
