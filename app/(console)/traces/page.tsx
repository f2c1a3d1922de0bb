import { movedTo } from '../moved';

export default movedTo('/history');
