# Works out weekdays and stamps a page's own records from its own list.
import sys,re,html,datetime as D,calendar,zlib
def dt(s):
    d,_,t=s.strip().partition(' '); y,m,x=d.split('-'); y=int(y); m=int(m)
    if not x.isdigit():
        w='Mo Tu We Th Fr Sa Su'.split().index(x[:2]); L=[k[w] for k in calendar.monthcalendar(y,m) if k[w]]
        x=L[-1] if x[2]=='L' else L[int(x[2])-1]
    return D.datetime(y,m,int(x),*(map(int,t.split(':')) if t else ())),bool(t)
def F(d,f):
    m=re.match(r'([+-]\d+)(d?)(%.*)',f)
    if m: d+=D.timedelta(minutes=int(m[1])*(1440 if m[2] else 1)); f=m[3]
    o='th' if 10<d.day<14 else {1:'st',2:'nd',3:'rd'}.get(d.day%10,'th')
    for k,v in {'%o':f'{d.day}{o}','%O':o,'%i':d.strftime('%-I:%M'),'%q':d.strftime('%-I.%M' if d.minute else '%-I'),'%Q':d.strftime('%-I:%M' if d.minute else '%-I'),'%K':'a.m.' if d.hour<12 else 'p.m.'}.items(): f=f.replace(k,v)
    return d.strftime(f)
cl=lambda s:html.unescape(re.sub('<[^>]*>','',s)).strip()
for pg in sys.stdin.read().split('=== ')[1:]:
    h,_,b=pg.partition('\n'); name,url,saved=h.split(); ev=[]
    def add(d,T,t,p):
        l=f"{d:%Y-%m-%d}{d.strftime('T%H:%M') if T else ''} | {cl(t)} | {cl(p)}".rstrip()
        if l not in ev: ev.append(l)
    def go(m):
        if m[4]:
            c=m[4].split('|'); d,T=dt(c[0])
            if len(c)==4: add(d,T,c[1],c[2])
            return F(d,c[-1])
        df=(m[1].strip().split('|')+['']*3)[:3]; out=[]; last={}
        for i,r in enumerate(m[3].strip().split('\n')):
            if r[0]=='!': out.append(r[1:]); continue
            c=r.split('|')+['']*8; d,T=dt(c[0]+(' '+df[2] if df[2] and ' ' not in c[0] else ''))
            if df[0]=='none': v=dict(zip('tabce',c[1:]))
            else:
                v=dict(zip('tpabce',c[1:])); add(d,T,v['t'] or df[0],v['p'] or df[1])
            v['n']=str(zlib.crc32(name.encode())%9000+400+i*7); v['s']=re.sub(r'\W+','-',cl(v['t']).lower()).strip('-')[:32]; v['z']=('odd','even')[i%2]
            s=re.sub('«(.*?)»',lambda k:k[1] if all(v[x] for x in re.findall(r'\{(\w)\}',k[1])) and (T or not re.search('%-?[iqQHIR]',k[1])) else '',m[2],flags=re.S)
            s=re.sub(r'\{(\w)\}',lambda k:v[k[1]],s); s=re.sub(r'\{((?:[+-]\d+d?)?%[^}]*)\}',lambda k:F(d,k[1]),s)
            def once(k):
                x='' if last.get(0)==k[1] else k[1]; last[0]=k[1]; return x
            out.append(re.sub('‹(.*?)›',once,s,flags=re.S))
        return '\n'.join(out)
    b=re.sub(r'^@@([^\n]*)\n(.*?)\n@-\n(.*?)\n@@$|\[\[(.*?)\]\]',go,b,flags=re.S|re.M)
    def cal(m):
        on=m[3].split(',')
        return ''.join('<tr>'+''.join('<td>%s</td>'%('' if not x else f'<a href="?d={m[1]}-{m[2]}-{x:02}">{x}</a>' if str(x) in on else x) for x in w)+'</tr>' for w in calendar.Calendar(6).monthdayscalendar(int(m[1]),int(m[2])))
    b=re.sub(r'CAL\((\d+)-(\d+):([\d,]*)\)',cal,b)
    b=re.sub(r'(LI|AA)\((.*?)\)',lambda m:('' if m[1]=='LI' else ' ').join(('<li>%s</li>' if m[1]=='LI' else '%s')%('<a href="/%s">%s</a>'%(re.sub(r'\W+','-',cl(x).lower()).strip('-'),x)) for x in m[2].split(',')),b)
    open(f'/tmp/written/en/{name}.html','w').write(f'<!-- https://{url} {saved}\n'+''.join(l+'\n' for l in ev)+'-->\n'+b)
    if re.search(r'@@|\[\[|\{%|[«‹]',b): print('LEFT',name)
    if len(b)<2000 or len(b)>7300: print('size',name,len(b))
