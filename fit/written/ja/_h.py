# Works out weekdays and stamps one page's records. Rows: start|title|place|a|b|c|e
import re,datetime as D,html
EV=[]
def Z(s): return str(s).translate({i:i+0xfee0 for i in range(48,59)})
def X(rows,f,reg=False):
    o=[]
    for i,l in enumerate(rows.strip().split('\n')):
        c=l.split('|')+['']*7; x=D.datetime.fromisoformat(c[0]); k=x.weekday(); T='T' in c[0]
        tm=lambda n:(x+D.timedelta(minutes=n)).strftime('%-H:%M') if T else ''
        v=dict(zip('tpabce',c[1:]),i=i+1,Y=x.year,m=x.month,d=x.day,mm=f'{x:%m}',dd=f'{x:%d}',w='月火水木金土日'[k],W=f'{x:%a}',WU=f'{x:%a}'.upper(),wl=f'{x:%a}'.lower(),Mon=f'{x:%b}',wc='一二三四五六日'[k],wk='월화수목금토일'[k],iso=c[0][:10],R=x.year-2018,H=x.year-1988,roc=x.year-1911,hm=tm(0),o15=tm(-15),o30=tm(-30),o45=tm(-45),o60=tm(-60),e30=tm(30),e60=tm(60),e90=tm(90),e120=tm(120),e180=tm(180),ji=f'{x.hour}時{x:%M}分' if T else '',ap=(('午前' if x.hour<12 else '午後')+f'{x.hour%12}時'+(f'{x.minute}分' if x.minute else '')) if T else '',zm=Z(x.month),zd=Z(x.day),zhm=Z(tm(0)))
        g=re.sub(r'\[\[(.*?)\]\]',lambda m:m[1] if all(v[n]!='' for n in re.findall(r'\{(\w+)\}',m[1])) else '',f,flags=re.S)
        o.append(g.format(**v))
        if reg: EV.append(c[:3])
    return '\n'.join(o)+'\n'
def R(rows,f): return X(rows,f,True)
def A(rows): R(rows,''); return ''
def P(n,u,s,b):
    def wd(m):
        x=D.datetime.strptime(m[2],'%y%m%d')
        return f'{x:%a}' if m[1]=='e' else {'':'月火水木金土日','c':'一二三四五六日','k':'월화수목금토일'}[m[1]][x.weekday()]
    b=re.sub(r'‹([eck]?)(\d{6})›',wd,b); assert '‹' not in b,n
    open(f'/tmp/written/ja/{n}.html','w').write(f'<!-- https://{u} {s}\n'+''.join(' | '.join(html.unescape(x) for x in e).rstrip()+'\n' for e in EV)+'-->\n'+b+'\n'); EV.clear()
